import { lstatSync, mkdirSync, readFileSync, type Stats, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../core/errors.js';
import { splitPath } from '../core/layout.js';
import { MAX_FILE_BYTES, symbolicLink, tooLarge } from '../core/limits.js';

export function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Refuses a path under `root` if it, or any folder on the way to it, is a symbolic link. */
export function refuseLinks(root: string, path: string): void {
  if (path === '') return;
  refuseLinks(root, splitPath(path)[0]);
  if (statOf(join(root, path))?.isSymbolicLink()) throw symbolicLink(path);
}

export function isBeyondLink(root: string, path: string): boolean {
  const [folder] = splitPath(path);
  if (folder === '') return false;
  return statOf(join(root, folder))?.isSymbolicLink() || isBeyondLink(root, folder);
}

/** Reads a file whose folders are known not to be links. */
export function readPlainFile(root: string, path: string): Buffer | undefined {
  const file = `${root}/${path}`;
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) throw symbolicLink(path);
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_FILE_BYTES) throw tooLarge(path);
  return unlessMissing(() => readFileSync(file));
}

/** Another process may remove a file or folder between our seeing and our reading it. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Replaces a file in one step. `durable` also waits for the disk, which a file that can be made again does not need. */
export async function writeAtomically(
  file: string,
  data: string | Buffer,
  { mode, durable = true }: { mode?: number | undefined; durable?: boolean } = {},
): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  mkdirSync(dirname(file), { recursive: true });
  // The library takes a short write for a whole one, which on a full disk would replace the file with a part. So Node does the writing.
  writeFileAtomic.sync(file, '', {
    mode,
    fsync: durable,
    tmpfileCreated: (temporary) => writeFileSync(temporary, data),
  });
}

/** Replaces a file of the work tree, or removes it if `data` is undefined. */
export async function replaceFile(
  root: string,
  path: string,
  data: string | Buffer | undefined,
  options?: { durable: boolean },
): Promise<void> {
  refuseLinks(root, path);
  if (data === undefined) unlessMissing(() => unlinkSync(join(root, path)));
  else await writeAtomically(join(root, path), data, options);
}

export function makeFolder(root: string, path: string): void {
  refuseLinks(root, path);
  mkdirSync(join(root, path), { recursive: true });
}
