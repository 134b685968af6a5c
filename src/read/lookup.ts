import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import type { Entry } from '../journal/entry.js';
import type { Repository } from '../repo/repository.js';
import { type Digest, FolderReader } from './folders.js';

export function idsOf(digest: Digest): string[] {
  return digest.ids.split(' ').slice(0, -1);
}

/** The valid events under `root`, or just those with the given ids. */
export async function entriesUnder(repo: Repository, snapshot: Snapshot, root: string, ids?: ReadonlySet<string>): Promise<Entry[]> {
  if (ids?.size === 0) return [];
  const reader = new FolderReader(repo, snapshot, { recent: DEFAULT_RECENT });
  const found: Entry[][] = [];
  for (const digest of await reader.digests(root).catch(ignoreUnreadable) ?? []) {
    if (!ids || idsOf(digest).some((id) => ids.has(id))) found.push((await reader.entries(digest.folder)).filter((entry) => !ids || ids.has(entry.id)));
  }
  return found.flat();
}
