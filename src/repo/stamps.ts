import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { hashOf } from '../core/hash.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import type { Item } from '../core/snapshot.js';
import { unlessMissing } from './files.js';

const KINDS = [undefined, 'file', 'folder', 'link'] as const;
/** A stamp is an item's kind, inode, size, modification time and change time. */
const STAMP_LENGTH = 5;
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
function changeTime({ ctimeMs }: Stats, now: number): number {
  const tick = ctimeMs % 1000 === 0 ? 2100 : 25;
  return ctimeMs < now - tick ? ctimeMs : Math.random();
}

export function scanFolder(folder: string): Scan {
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  const stamps = new Float64Array(names.length * STAMP_LENGTH);
  const [subfolders, prefix, now] = [[] as string[], `${folder}/`, Date.now()];
  for (let index = 0; index < names.length; index++) {
    const stats = lstatSync(prefix + names[index], MISSING_IS_FINE);
    const at = index * STAMP_LENGTH;
    if (stats?.isFile()) {
      stamps[at] = 1;
      stamps[at + 1] = stats.ino;
      stamps[at + 2] = stats.size;
      stamps[at + 3] = stats.mtimeMs;
      stamps[at + 4] = changeTime(stats, now);
    } else if (stats?.isDirectory()) {
      stamps[at] = 2;
      subfolders.push(names[index] as string);
    } else if (stats?.isSymbolicLink()) {
      stamps[at] = 3;
    }
  }
  return { names, stamps, subfolders };
}

export function versionOf({ names, stamps }: Scan): string {
  return hashOf([names.join('/'), stamps]);
}

/** The names of the regular files that are within the size limit. */
export function readableIn({ names, stamps }: Scan): Set<string> {
  return new Set(names.filter((_, index) => KINDS[stamps[index * STAMP_LENGTH] ?? 0] === 'file' && (stamps[index * STAMP_LENGTH + 2] ?? 0) <= MAX_FILE_BYTES));
}

export function itemsOf({ names, stamps }: Scan): Item[] {
  return names.flatMap((name, index): Item[] => {
    const at = index * STAMP_LENGTH;
    const kind = KINDS[stamps[at] ?? 0];
    // Nothing cheap tells whether a folder's content is the same, so its version equals no other.
    const version = kind === 'file' ? `${stamps[at + 1]} ${stamps[at + 2]} ${stamps[at + 3]} ${stamps[at + 4]}` : `${Math.random()}`;
    return kind ? [{ name, kind, version }] : [];
  });
}
