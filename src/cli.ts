// The executable. It loads the bundles beside it through V8's code cache, since compiling them costs as much as a small command's work.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import type * as Main from './main.js';
import { readSealed, writeSealed } from './repo/sealed.js';

type Wrapper = (module: { exports: unknown }, exports: unknown, require: (id: string) => unknown, filename: string, folder: string) => void;

const args = process.argv.slice(2);
const CODE_CACHE = `${__dirname}/code-cache`;
const uncached = new Map<string, Script>();
const loaded = new Map<string, { exports: unknown }>();

function load(id: string): unknown {
  if (!id.startsWith('./')) return module.require(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const filename = `${__dirname}/${id.slice(2)}`;
  // A cache holds just the functions that had run when it was made, so each command has its own.
  const name = `${id.slice(2)}.${args[0]?.replace(/[^a-z-]/g, '')}.${process.version}`;
  const cachedData = readSealed(CODE_CACHE, name);
  const script = new Script(`(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(name, script);
  const bundle = { exports: {} };
  loaded.set(id, bundle);
  (script.runInThisContext() as Wrapper)(bundle, bundle.exports, load, filename, __dirname);
  return bundle.exports;
}

// Should Node run out of work before the command ends, that must not pass for success.
process.exitCode = 2;
void (load('./main.cjs') as typeof Main).main(args).then((exitCode) => {
  process.exitCode = exitCode;
  if (exitCode === 0) for (const [name, script] of uncached) writeSealed(CODE_CACHE, name, () => script.createCachedData());
});
