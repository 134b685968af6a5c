// `npm run build`: bundles everything that runs, so the package has no dependencies and its runtime can be copied into a git directory.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { hashOf } from '../core/hash.js';
import { jsonEscape } from '../core/text.js';
import { WRAPPER } from '../core/wrapper.js';
import { EVENT_SCHEMA } from '../journal/schema.js';
import { licenceNotices } from './notices.js';
import { REPORT_PAGE } from './report-page.js';
import { hookTableForShell } from './shell-table.js';

/** Large and rarely needed, so each is a bundle of its own: by the import that loads it, its file and its entry point. */
const LOADED_ON_DEMAND: Record<string, [file: string, entry: string]> = {
  cosmiconfig: ['cosmiconfig', 'cosmiconfig'],
  execa: ['execa', 'execa'],
  // Its CommonJS build loads its parts in a way that cannot be bundled.
  'jsonc-parser': ['jsonc-parser', 'jsonc-parser/lib/esm/main.js'],
  'jsonc-morph': ['jsonc-morph', 'jsonc-morph'],
  '@decimalturn/toml-patch': ['toml-patch', '@decimalturn/toml-patch'],
  '../mcp/server.js': ['mcp', 'src/mcp/server.ts'],
  nanotar: ['nanotar', 'nanotar'],
  picomatch: ['picomatch', 'picomatch'],
  'simple-git': ['simple-git', 'simple-git'],
  './secretlint.js': ['secretlint', 'src/secrets/secretlint.ts'],
  '../journal/compile-schema.js': ['ajv', 'src/journal/compile-schema.ts'],
  '../report/index.js': ['report', 'src/report/index.ts'],
};

const leaveOutOnDemandParts: Plugin = {
  name: 'leave out what is loaded on demand',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind }) => {
      const part = kind === 'dynamic-import' ? LOADED_ON_DEMAND[path] : undefined;
      return part && { path: `./${part[0]}.cjs`, external: true };
    });
  },
};

function precompileSchema(): void {
  const ajv = new Ajv2020({ allErrors: true, allowUnionTypes: true, code: { source: true } });
  mkdirSync('.generated', { recursive: true });
  writeFileSync('.generated/event-validator.cjs', standaloneCode(ajv, ajv.compile(EVENT_SCHEMA)));
}

function buildId(): string {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .map((path) => join('src', path))
    .filter((path) => statSync(path).isFile());
  return hashOf(
    [...sources.sort(), 'package.json', 'package-lock.json']
      .map((path) => readFileSync(path, 'utf8'))
      .join('\0'),
    16,
  );
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  metafile: true,
  minifySyntax: true,
  minifyWhitespace: true,
  minifyIdentifiers: true,
  lineLimit: 200,
  legalComments: 'none',
  logLevel: 'warning',
  supported: { 'dynamic-import': false },
  define: { BUILD_ID: JSON.stringify(buildId()), VERSION: JSON.stringify(version) },
  // cosmiconfig's loader for TypeScript config, which is never called.
  external: ['typescript'],
} satisfies BuildOptions;
const ownCode = {
  ...common,
  alias: { 'signal-exit': './src/build/stand-in-signal-exit.cts' },
};

rmSync('dist', { recursive: true, force: true });
precompileSchema();
const results = await Promise.all([
  build({
    ...common,
    target: 'node12',
    entryPoints: { cli: 'src/cli.ts' },
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...ownCode,
    entryPoints: { main: 'src/main.ts' },
    alias: { ...ownCode.alias, worker_threads: './src/build/stand-in-worker-threads.ts' },
    banner: { js: WRAPPER.start },
    footer: { js: WRAPPER.end },
    plugins: [leaveOutOnDemandParts],
  }),
  build({
    ...ownCode,
    entryPoints: { index: 'src/index.ts', 'scan-thread': 'src/repo/scan-thread.ts' },
    plugins: [leaveOutOnDemandParts],
  }),
  build({
    ...common,
    entryPoints: Object.fromEntries(Object.values(LOADED_ON_DEMAND)),
    alias: { ...ownCode.alias, '@secretlint/profiler': './src/build/stand-in-profiler.ts' },
    plugins: [leaveOutOnDemandParts],
  }),
  build(REPORT_PAGE),
]);
// esbuild leaves other characters in regular expressions, and a single one doubles the time to load the file.
writeFileSync(
  'dist/main.cjs',
  readFileSync('dist/main.cjs', 'utf8').replace(/[\u0080-\uffff]/g, jsonEscape),
);
chmodSync('dist/cli.cjs', 0o755);
cpSync('src/install/github/templates', 'dist', { recursive: true });
writeFileSync('dist/hook-table.sh', hookTableForShell());
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  licenceNotices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
