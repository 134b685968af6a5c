// The executable. It loads the bundles beside it through V8's code cache, since compiling them costs as much as a small command's work.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import type * as Main from './main.js';
import { readChecksummed, writeChecksummed } from './repo/checksummed-files.js';

type Wrapper = (
  module: { exports: unknown },
  exports: unknown,
  require: (id: string) => unknown,
  filename: string,
  folder: string,
) => void;

const args = process.argv.slice(2);
const command = /^[a-z-]+$/.exec(args[0] ?? '')?.[0] ?? '';
const CODE_CACHE = `${__dirname}/code-cache`;
const uncached = new Map<string, Script>();
const loaded = new Map<string, { exports: unknown }>();

function load(id: string): unknown {
  if (!id.startsWith('./')) return module.require(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const filename = `${__dirname}/${id.slice(2)}`;
  // A cache holds just the functions that had run when it was made, so each command has its own.
  const name = `${id.slice(2)}.${command}.${process.version}`;
  const cachedData = readChecksummed(CODE_CACHE, name);
  const script = new Script(
    `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`,
    { filename, cachedData },
  );
  if (!cachedData || script.cachedDataRejected) uncached.set(name, script);
  const instance = { exports: {} };
  loaded.set(id, instance);
  (script.runInThisContext() as Wrapper)(instance, instance.exports, load, filename, __dirname);
  return instance.exports;
}

// Should Node run out of work before the command ends, that must not pass for success.
process.exitCode = 2;
const bundle = existsSync(`${__dirname}/main-${command}.cjs`)
  ? `./main-${command}.cjs`
  : './main.cjs';
void (load(bundle) as typeof Main).main(args).then((exitCode) => {
  // `uninstall` may just have removed this very folder.
  if (exitCode === 0 && uncached.size > 0 && existsSync(__filename))
    for (const [name, script] of uncached)
      writeChecksummed(CODE_CACHE, name, () => script.createCachedData());
  // All output is written by now, and an orderly shutdown would only take time.
  process.exit(exitCode);
});
