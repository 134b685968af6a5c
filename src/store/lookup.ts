import { holdsAny, keyOf } from '../cache/id-keys.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import type { Entry } from '../journal/entry.js';
import type { Repository } from '../repo/repository.js';
import { FolderReader } from './folder-reader.js';

const STOCK_RULES = { recent: DEFAULT_RECENT };

/** The valid events under `root`, as parsed. */
export async function entriesUnder(
  repo: Repository,
  snapshot: Snapshot,
  root: string,
): Promise<Entry[]> {
  const reader = new FolderReader(repo, snapshot, STOCK_RULES, { needsAllEntries: true });
  const digests = (await reader.digests(root).catch(ignoreUnreadable)) ?? [];
  const found: Entry[][] = [];
  for (const { folder } of digests) found.push(await reader.entries(folder));
  return found.flat();
}

/** The valid events under `root` that have one of these ids. Only the folders that hold one are read. */
export async function entriesWithIds(
  repo: Repository,
  snapshot: Snapshot,
  root: string,
  ids: ReadonlySet<string>,
): Promise<Entry[]> {
  if (ids.size === 0) return [];
  const reader = new FolderReader(repo, snapshot, STOCK_RULES);
  const digests = (await reader.digests(root).catch(ignoreUnreadable)) ?? [];
  const keys = new Set([...ids].map(keyOf));
  const found: Entry[][] = [];
  for (const { folder } of digests.filter((digest) => holdsAny(digest.keys, keys))) {
    found.push((await reader.entries(folder)).filter((entry) => ids.has(entry.id)));
  }
  return found.flat();
}
