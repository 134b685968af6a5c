// Changes to the append-only files: events and history lines.
import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { MAX_FILE_BYTES, tooLarge } from '../core/limits.js';
import { appendix, withLines } from '../core/text.js';
import { refuseLinks, replaceFile, statOf, unlessMissing, writeAtomically } from './files.js';
import { stopSkipping } from './git-index.js';
import type { AppendingRepository, LockedRepository } from './lock.js';

/**
 * Adds lines with one append, which cannot overwrite what a writer outside our lock appends at the same time.
 * `existing` is the file as the caller read it; a sparse checkout has it in the index only.
 */
export async function appendLines(
  repo: AppendingRepository,
  path: string,
  existing: Buffer | undefined,
  lines: readonly string[],
): Promise<void> {
  refuseLinks(repo.root, path);
  const file = join(repo.root, path);
  const bytes = appendix(existing, lines);
  if ((existing?.length ?? 0) + bytes.length > MAX_FILE_BYTES) throw tooLarge(path);
  if (existing && !statOf(file)) {
    await writeAtomically(file, withLines(existing, lines));
    return stopSkipping(repo, path);
  }
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, 'a');
  const { size } = fstatSync(descriptor);
  try {
    writeFileSync(descriptor, bytes);
    fdatasyncSync(descriptor);
  } catch (error) {
    // By its path, because Windows does not truncate through a handle that is open for appending.
    if (size === 0 && !existing) unlinkSync(file);
    else truncateSync(file, size);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

type Change = (bytes: Buffer) => Promise<Buffer | undefined> | Buffer | undefined;

/**
 * Replaces a file with what `change` makes of its present bytes; undefined removes it.
 * The Python helper and `>>` take no lock of ours, so what they append meanwhile is carried over.
 */
export async function rewriteLines(
  { root }: LockedRepository,
  path: string,
  change: Change,
): Promise<void> {
  refuseLinks(root, path);
  const file = join(root, path);
  const rewrite = async (before: Buffer): Promise<boolean> => {
    const after = await change(before);
    if (after?.equals(before)) return false;
    await replaceFile(root, path, after, { durable: Boolean(after?.length) });
    return true;
  };

  // Windows refuses to replace a file that is open, and the Python helper does not run there.
  if (process.platform === 'win32') {
    const before = unlessMissing(() => readFileSync(file));
    if (before) await rewrite(before);
    return;
  }

  const descriptor = unlessMissing(() => openSync(file, 'r'));
  if (descriptor === undefined) return;
  try {
    const isReplaced = await rewrite(readFileSync(descriptor));
    if (!isReplaced) return;
    // The descriptor still reads the old file, from where the first read ended.
    const appended = readFileSync(descriptor);
    if (appended.length > 0) appendFileSync(file, appended);
  } finally {
    closeSync(descriptor);
  }
}
