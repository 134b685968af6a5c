import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../core/errors.js';
import { splitPath } from '../core/layout.js';
import { MAX_FILE_BYTES, symbolicLink, tooLarge } from '../core/limits.js';
import { appendix, withLines } from '../core/text.js';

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

/**
 * Replaces a file of lines with what `change` makes of its present bytes; undefined removes it.
 * The Python helper and `>>` take no lock of ours, so what they append meanwhile is carried over.
 */
export async function rewriteLines(
  root: string,
  path: string,
  change: (bytes: Buffer) => Promise<Buffer | undefined> | Buffer | undefined,
): Promise<void> {
  refuseLinks(root, path);
  const descriptor = unlessMissing(() => openSync(join(root, path), 'r'));
  if (descriptor === undefined) return;
  try {
    const before = readFileSync(descriptor);
    const after = await change(before);
    if (after?.equals(before)) return;
    await replaceFile(root, path, after, { durable: Boolean(after?.length) });
    // The descriptor still reads the old file, from where the first read ended.
    const appended = readFileSync(descriptor);
    if (appended.length > 0) appendFileSync(join(root, path), appended);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Adds lines with one append, which cannot overwrite what a writer outside our lock appends at the same time.
 * `existing` is the file as the caller read it; a sparse checkout has it in the index only.
 */
export async function appendLines(
  root: string,
  path: string,
  existing: Buffer | undefined,
  lines: readonly string[],
): Promise<void> {
  refuseLinks(root, path);
  const file = join(root, path);
  const bytes = appendix(existing, lines);
  if ((existing?.length ?? 0) + bytes.length > MAX_FILE_BYTES) throw tooLarge(path);
  if (existing && !statOf(file)) return writeAtomically(file, withLines(existing, lines));
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, 'a');
  const { size } = fstatSync(descriptor);
  try {
    writeFileSync(descriptor, bytes);
    fdatasyncSync(descriptor);
  } catch (error) {
    if (size === 0 && !existing) unlinkSync(file);
    else ftruncateSync(descriptor, size);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}
