// The executable. It loads the bundles beside it through V8's code cache, since compiling them costs as much as a small command's work.
// It is built for Node 12, so that an old Node gets as far as the first import.
import './install/refuse-old-node.js';
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { WRAPPER } from './core/wrapper.js';
import type * as Main from './main.js';
import { readChecksummed, writeChecksummed } from './repo/checksummed-files.js';
import { isSwitchedOn } from './repo/surroundings.js';

interface Bundle {
  exports: unknown;
}
type Wrapper = (
  module: Bundle,
  exports: unknown,
  require: (id: string) => unknown,
  filename: string,
  folder: string,
) => void;

const CODE_CACHE = `${__dirname}/code-cache`;
const args = process.argv.slice(2);
const [firstArgument = ''] = args;
const command = /^[a-z-]+$/.test(firstArgument) ? firstArgument : '';
const uncached = new Map<string, Script>();
const loaded = new Map<string, Bundle>();

function compile(filename: string, name: string): Wrapper {
  // A cache holds just the functions that had run when it was made, so each command has its own.
  const cacheName = `${name}.${command}.${process.version}`;
  const cachedData = readChecksummed(CODE_CACHE, cacheName);
  // Asked for text, Node would read the file in small pieces, and copy them as they add up.
  const text = readFileSync(filename).toString();
  const source = text.startsWith(WRAPPER.start) ? text : WRAPPER.start + text + WRAPPER.end;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(cacheName, script);
  return script.runInThisContext() as Wrapper;
}

/** Stands in for `require`. */
function load(id: string): unknown {
  if (!id.startsWith('./')) return module.require(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const name = id.slice('./'.length);
  const filename = `${__dirname}/${name}`;
  const bundle = { exports: {} };
  loaded.set(id, bundle);
  compile(filename, name)(bundle, bundle.exports, load, filename, __dirname);
  return bundle.exports;
}

function saveCodeCache(): void {
  if (uncached.size === 0 || isSwitchedOn(process.env.HANDOFF_READONLY)) return;
  // `uninstall` may just have removed this very folder.
  if (!existsSync(__filename)) return;
  for (const [name, script] of uncached)
    writeChecksummed(CODE_CACHE, name, () => script.createCachedData());
}

/**
 * All output is written by now, and an orderly shutdown takes time. But from Node 23 on, `process.exit` now and then
 * waits for ever for a compiler thread (nodejs/node#54918), and git would wait with it.
 */
function exit(exitCode: number): void {
  process.exitCode = exitCode;
  if (parseInt(process.versions.node) < 23) process.exit();
  // Work that was begun ahead and not needed must neither change the outcome nor hold it up.
  process.on('unhandledRejection', () => undefined);
  setTimeout(() => process.exit(), 100).unref();
}

// hooks/alias sets this for our own arguments. The programs that we start must not inherit it.
if (process.env.HANDOFF_CALLER_FOLDER && process.env.MSYS2_ARG_CONV_EXCL === '*')
  delete process.env.MSYS2_ARG_CONV_EXCL;

// Should Node run out of work before the command ends, that must not pass for success.
process.exitCode = 2;
void (load('./main.cjs') as typeof Main).main(args).then((exitCode) => {
  if (exitCode === 0) saveCodeCache();
  exit(exitCode);
});
