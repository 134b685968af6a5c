import { constants, lstatSync, readdirSync } from 'node:fs';
import { hashOf } from '../core/hash.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import type { FolderItem } from '../core/snapshot.js';
import { unlessMissing } from './files.js';

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK } = constants;
const KINDS: Record<number, FolderItem['kind'] | undefined> = {
  [S_IFREG]: 'file',
  [S_IFDIR]: 'folder',
  [S_IFLNK]: 'link',
};
/** A stamp is an item's kind, inode, size, modification time and change time. */
const STAMP_LENGTH = 5;
const [FINE_TICK_MS, COARSE_TICK_MS] = [25, 2100];
const MISSING_IS_FINE = { throwIfNoEntry: false } as const;

/** What the file system says of the items directly in one folder. */
export interface Scan {
  names: string[];
  stamps: Float64Array;
  subfolders: string[];
}

/**
 * No program can set the change time, so it betrays an edit that keeps the size and the modification time.
 * But a second edit within one tick of the file system's clock would not move it, so a new one is not trusted yet.
 */
function trusted(changeTime: number, now: number): number {
  return changeTime < now - (changeTime % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
    ? changeTime
    : Math.random();
}

/** This runs for every event file before the code is optimised, so it makes no call that it can avoid. */
export function scanFolder(folder: string): Scan {
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  const stamps = new Float64Array(names.length * STAMP_LENGTH);
  const [subfolders, prefix, now] = [[] as string[], `${folder}/`, Date.now()];
  for (let index = 0, at = 0; index < names.length; index++, at += STAMP_LENGTH) {
    const stats = lstatSync(prefix + names[index], MISSING_IS_FINE);
    if (!stats) continue;
    const kind = (stamps[at] = stats.mode & S_IFMT);
    if (kind === S_IFDIR) subfolders.push(names[index] as string);
    if (kind !== S_IFREG) continue;
    stamps[at + 1] = stats.ino;
    stamps[at + 2] = stats.size;
    stamps[at + 3] = stats.mtimeMs;
    stamps[at + 4] =
      stats.ctimeMs < now - COARSE_TICK_MS ? stats.ctimeMs : trusted(stats.ctimeMs, now);
  }
  return { names, stamps, subfolders };
}

export function versionOf({ names, stamps }: Scan): string {
  return hashOf([names.join('/'), stamps]);
}

/** The names of the regular files that are within the size limit. */
export function readableIn({ names, stamps }: Scan): Set<string> {
  return new Set(
    names.filter(
      (_, index) =>
        KINDS[stamps[index * STAMP_LENGTH] ?? 0] === 'file' &&
        (stamps[index * STAMP_LENGTH + 2] ?? 0) <= MAX_FILE_BYTES,
    ),
  );
}

export function itemsOf({ names, stamps }: Scan): FolderItem[] {
  return names.flatMap((name, index): FolderItem[] => {
    const at = index * STAMP_LENGTH;
    const kind = KINDS[stamps[at] ?? 0];
    // Nothing cheap tells whether a folder's content is the same, so its version equals no other.
    const version =
      kind === 'file'
        ? `${stamps[at + 1]} ${stamps[at + 2]} ${stamps[at + 3]} ${stamps[at + 4]}`
        : `${Math.random()}`;
    return kind ? [{ name, kind, version }] : [];
  });
}
