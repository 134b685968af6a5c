// Other people's hook tools. Each sets up a pre-commit check that logs its name, and may be run again.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { PROJECT } from './checkout.ts';

const RELEASE = 'e68847d';
const TOOLS_FOLDER = join(PROJECT, 'test/tools/node_modules');

/** Fails in a loop of hooks, so that a test ends. */
export const LOG_SCRIPT = 'echo "$1" >>"$HOME/ran"\n[ "$(wc -l <"$HOME/ran")" -lt 20 ]\n';
export const logAs = (name) => `sh "$HOME/log" ${name}`;

/** The names that were logged while `act` ran, sorted. */
export function checksRunBy(home, act) {
  home.write('log', LOG_SCRIPT);
  home.write('ran', '');
  act();
  return home.read('ran').split('\n').filter(Boolean).sort();
}

function addLine(repo, file, line, head = '') {
  if (!repo.has(file)) repo.write(file, head, 0o755);
  if (!repo.read(file).includes(line)) repo.append(file, `${line}\n`);
}

function writePreCommitConfig(repo) {
  const hook = {
    id: 'log',
    name: 'log',
    entry: `sh -c '${logAs('framework')}'`,
    language: 'system',
    always_run: true,
    pass_filenames: false,
  };
  const config = { repos: [{ repo: 'local', hooks: [hook] }] };
  repo.write('.pre-commit-config.yaml', JSON.stringify(config));
  repo.git('add', '.pre-commit-config.yaml');
}

/** Renames a hook that it does not know as its own, and writes one that calls that. */
function wrapping(suffix, script, isOwn) {
  return (repo) => {
    const file = '.git/hooks/pre-commit';
    const isForeign = repo.has(file) && !isOwn(repo.read(file), script);
    if (isForeign) renameSync(repo.path(file), repo.path(file + suffix));
    repo.write(file, script, 0o755);
  };
}

const shellWrapper = (suffix) => `#!/bin/sh
${logAs(`wrapper${suffix}`)} || exit
old="$(dirname "$0")/pre-commit${suffix}"
[ ! -x "$old" ] || exec "$old" "$@"
`;

const NODE_WRAPPER = `#!/usr/bin/env node
const { execSync, execFileSync } = require('child_process');
execSync('${logAs('node-wrapper')}');
const old = __dirname + '/pre-commit.before';
if (require('fs').existsSync(old)) execFileSync(old, { stdio: 'inherit' });
`;

export const HOOK_TOOLS = {
  'husky 9'(repo) {
    repo.run(process.execPath, [join(PROJECT, 'node_modules/husky/bin.js')]).exits(0);
    addLine(repo, '.husky/pre-commit', logAs('husky'));
  },
  'husky 8'(repo) {
    repo.run(process.execPath, [join(TOOLS_FOLDER, 'husky8/lib/bin.js'), 'install']).exits(0);
    const head = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n';
    addLine(repo, '.husky/pre-commit', logAs('husky'), head);
  },
  lefthook(repo) {
    const check = `pre-commit:\n  commands:\n    log:\n      run: ${logAs('lefthook')}\n`;
    const skipped = 'pre-push:\n  skip: true\n  commands:\n    nothing:\n      run: "true"\n';
    repo.write('lefthook.yml', check + skipped);
    repo.run('lefthook', ['install', '--force']);
  },
  'pre-commit'(repo) {
    writePreCommitConfig(repo);
    repo.run('pre-commit', ['install']);
  },
  prek(repo) {
    writePreCommitConfig(repo);
    repo.run('prek', ['install']);
  },
  'simple-git-hooks'(repo) {
    repo.write('.simple-git-hooks.json', JSON.stringify({ 'pre-commit': logAs('simple') }));
    repo.write('package.json', '{}');
    repo.run('simple-git-hooks').exits(0);
  },
  'git-lfs'(repo) {
    repo.tryGit('lfs', 'install', '--local');
  },
  'a wrapper that knows its mark': wrapping('.orig', shellWrapper('.orig'), (text) =>
    text.includes('wrapper.orig'),
  ),
  'a wrapper that compares bytes': wrapping(
    '.prev',
    shellWrapper('.prev'),
    (text, script) => text === script,
  ),
  'a wrapper in Node': wrapping('.before', NODE_WRAPPER, (text) => text.includes('node-wrapper')),
};

export const TOOL_PROGRAMS = ['lefthook', 'pre-commit', 'prek', 'simple-git-hooks', 'git-lfs'];

/** False in a shallow clone or a source archive. */
export const HAS_RELEASE = !execaSync('git', ['cat-file', '-e', RELEASE], {
  cwd: PROJECT,
  reject: false,
}).failed;

/** The executable of version 0.1, built once from this repository's history. */
export function releasedCli() {
  const folder = join(tmpdir(), `handoff-hooks-${RELEASE}`);
  if (!existsSync(folder)) {
    const building = `${folder}-${process.pid}`;
    const script = `mkdir "$1" && git archive ${RELEASE} | tar -x -C "$1" && cd "$1" &&
      npm ci --no-audit --no-fund && rm -r node_modules && { [ -d "$2" ] || mv "$1" "$2"; }`;
    execaSync('sh', ['-c', script, 'sh', building, folder], { cwd: PROJECT });
    rmSync(building, { recursive: true, force: true });
  }
  return join(folder, 'dist/cli.cjs');
}
