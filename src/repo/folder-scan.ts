// Tells from the file system alone, without reading a file, whether a folder's files have changed.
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

// Each item has five numbers in `stats`, at these offsets.
const KIND = 0;
const INODE = 1;
const SIZE = 2;
const MODIFIED = 3;
const CHANGED = 4;
const NUMBERS_EACH = 5;

// How long a file system's clock may stand still: a few milliseconds, or two seconds on FAT.
const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2100;
const FEW_ITEMS = 6;
const MISSING_IS_FINE = { throwIfNoEntry: false } as const;

/** What the file system says of the items directly in one folder. */
export interface FolderScan {
  names: string[];
  stats: Float64Array;
  subfolders: string[];
}

/**
 * No program can set the change time, so it betrays an edit that keeps the size and the modification time.
 * But a second edit within one tick of the clock would not move it, so a new one counts as ever different.
 */
function recentChangeTime(changeTime: number, now: number): number {
  const tick = changeTime % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  return changeTime < now - tick ? changeTime : Math.random();
}

/** This runs for every event file before the code is optimised, so it makes no call that it can avoid. */
export function scanFolder(folder: string): FolderScan {
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  const stats = new Float64Array(names.length * NUMBERS_EACH);
  const subfolders: string[] = [];
  const prefix = `${folder}/`;
  const now = Date.now();
  for (let index = 0; index < names.length; index++) {
    const name = names[index] as string;
    const item = lstatSync(prefix + name, MISSING_IS_FINE);
    if (!item) continue;
    const at = index * NUMBERS_EACH;
    const kind = item.mode & S_IFMT;
    stats[at + KIND] = kind;
    if (kind === S_IFDIR) subfolders.push(name);
    if (kind !== S_IFREG) continue;
    const isRecent = item.ctimeMs >= now - COARSE_TICK_MS;
    stats[at + INODE] = item.ino;
    stats[at + SIZE] = item.size;
    stats[at + MODIFIED] = item.mtimeMs;
    stats[at + CHANGED] = isRecent ? recentChangeTime(item.ctimeMs, now) : item.ctimeMs;
  }
  return { names, stats, subfolders };
}

export function versionOf({ names, stats }: FolderScan): string {
  // Setting up a hash takes longer than comparing a few items as they are.
  if (names.length <= FEW_ITEMS)
    return `${names.join('/')}/${Buffer.from(stats.buffer).toString('base64')}`;
  return hashOf([names.join('/'), stats]);
}

/** The names of the regular files that are within the size limit. */
export function readableIn({ names, stats }: FolderScan): Set<string> {
  const isReadable = (at: number): boolean =>
    stats[at + KIND] === S_IFREG && (stats[at + SIZE] ?? 0) <= MAX_FILE_BYTES;
  return new Set(names.filter((_, index) => isReadable(index * NUMBERS_EACH)));
}

export function itemsOf({ names, stats }: FolderScan): FolderItem[] {
  return names.flatMap((name, index): FolderItem[] => {
    const at = index * NUMBERS_EACH;
    const kind = KINDS[stats[at + KIND] ?? 0];
    if (!kind) return [];
    // Nothing cheap tells whether a folder's content is the same, so its version equals no other.
    if (kind !== 'file') return [{ name, kind, version: String(Math.random()) }];
    const version = `${stats[at + INODE]} ${stats[at + SIZE]} ${stats[at + MODIFIED]} ${stats[at + CHANGED]}`;
    return [{ name, kind, version }];
  });
}
