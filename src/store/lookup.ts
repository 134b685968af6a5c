import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import type { Entry } from '../journal/entry.js';
import { holdsAny, keyOf } from '../cache/id-keys.js';
import type { Repository } from '../repo/repository.js';
import { FolderReader } from './folder-reader.js';

/** The valid events under `root`, or just those with the given ids. */
export async function entriesUnder(
  repo: Repository,
  snapshot: Snapshot,
  root: string,
  ids?: ReadonlySet<string>,
): Promise<Entry[]> {
  if (ids?.size === 0) return [];
  const reader = new FolderReader(repo, snapshot, { recent: DEFAULT_RECENT }, ids === undefined);
  const keys = new Set([...(ids ?? [])].map(keyOf));
  const found: Entry[][] = [];
  for (const digest of (await reader.digests(root).catch(ignoreUnreadable)) ?? []) {
    if (!ids || holdsAny(digest.keys, keys))
      found.push(
        (await reader.entries(digest.folder)).filter((entry) => !ids || ids.has(entry.id)),
      );
  }
  return found.flat();
}
