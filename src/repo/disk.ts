import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { memoize } from '../core/collections.js';
import { hashOf } from '../core/hash.js';
import { splitPath } from '../core/layout.js';
import type { Item, Snapshot } from '../core/snapshot.js';
import { Cache } from './cache.js';
import { readPlainFile, refuseLinks, statOf, unlessMissing } from './files.js';
import type { Repository } from './repository.js';

const FAMILY = 'disk';
const KINDS = [undefined, 'file', 'folder', 'link'] as const;
/** A stamp is an item's kind, inode, size, modification time and change time. */
const STAMP_LENGTH = 5;
/** Below this, reading a folder is as quick as reading its cached listing. */
const MANY_NAMES = 128;
const MISSING_IS_FINE = { throwIfNoEntry: false } as const;

interface Scan {
  names: string[];
  stamps: Float64Array;
  version: string;
}

/**
 * No program can set the change time, so it betrays an edit that keeps the size and the modification time.
 * But a second edit within one tick of the file system's clock would not move it, so a new one is not trusted yet.
 */
function changeTime({ ctimeMs }: Stats, now: number): number {
  const tick = ctimeMs % 1000 === 0 ? 2100 : 25;
  return ctimeMs < now - tick ? ctimeMs : Math.random();
}

function stampAll(folder: string, names: readonly string[]): Float64Array {
  const stamps = new Float64Array(names.length * STAMP_LENGTH);
  const now = Date.now();
  for (let index = 0; index < names.length; index++) {
    const stats = lstatSync(`${folder}/${names[index]}`, MISSING_IS_FINE);
    const at = index * STAMP_LENGTH;
    if (stats?.isFile()) {
      stamps[at] = 1;
      stamps[at + 1] = stats.ino;
      stamps[at + 2] = stats.size;
      stamps[at + 3] = stats.mtimeMs;
      stamps[at + 4] = changeTime(stats, now);
    } else if (stats) {
      stamps[at] = stats.isDirectory() ? 2 : stats.isSymbolicLink() ? 3 : 0;
    }
  }
  return stamps;
}

/** The files on disk, as they are when each folder is first looked at. */
export function diskSnapshot(repo: Repository): Snapshot {
  const cache = new Cache(repo, FAMILY);
  const scans = new Map<string, Scan | undefined>();
  const checked = new Map<string, void>();
  const refuseLinked = (folder: string): void => memoize(checked, folder, () => refuseLinks(repo.root, folder));

  /** The names joined by slashes. A folder's change time moves whenever one comes or goes. */
  function listingOf(folder: string, stats: Stats): string {
    const [key, version] = [`names ${folder}`, `${stats.ino} ${changeTime(stats, Date.now())}`];
    const cached = stats.size > 4096 ? cache.read<{ version: string; listing: string }>(key) : undefined;
    if (cached?.version === version) return cached.listing;
    const names = unlessMissing(() => readdirSync(`${repo.root}/${folder}`)) ?? [];
    const listing = names.join('/');
    if (names.length >= MANY_NAMES) cache.write(key, { version, listing });
    return listing;
  }

  function scan(folder: string): Scan | undefined {
    return memoize(scans, folder, () => {
      refuseLinked(folder);
      const stats = statOf(`${repo.root}/${folder}`);
      if (!stats?.isDirectory()) return undefined;
      const listing = listingOf(folder, stats);
      const names = listing ? listing.split('/') : [];
      const stamps = stampAll(`${repo.root}/${folder}`, names);
      return { names, stamps, version: hashOf(listing) + hashOf(stamps) };
    });
  }

  return {
    family: FAMILY,
    version: async (folder) => scan(folder)?.version,
    async list(folder) {
      const { names = [], stamps = new Float64Array() } = scan(folder) ?? {};
      return names.flatMap((name, index): Item[] => {
        const at = index * STAMP_LENGTH;
        const kind = KINDS[stamps[at] ?? 0];
        // Nothing cheap tells whether a folder's content is the same, so its version equals no other.
        const version = kind === 'file' ? `${stamps[at + 1]} ${stamps[at + 2]} ${stamps[at + 3]} ${stamps[at + 4]}` : `${Math.random()}`;
        return kind ? [{ name, kind, version }] : [];
      });
    },
    async read(path) {
      refuseLinked(splitPath(path)[0]);
      return readPlainFile(repo.root, path);
    },
  };
}
