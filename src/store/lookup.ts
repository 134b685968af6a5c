import type { Digest } from '../cache/digests.js';
import { holdsAny, keyOf, prefixTest, SHORTEST_PREFIX } from '../cache/id-keys.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import type { Entry } from '../journal/entry.js';
import type { Repository } from '../repo/repository.js';
import { FolderReader } from './folder-reader.js';

const STOCK_RULES = { recent: DEFAULT_RECENT };

/** A reader for a folder that is no journal of its own, such as the archive, and the digests below it. */
export async function openFolder(
  repo: Repository,
  snapshot: Snapshot,
  root: string,
  needsAllEntries = false,
): Promise<{ reader: FolderReader; digests: Digest[] }> {
  const reader = new FolderReader(repo, snapshot, STOCK_RULES, { needsAllEntries });
  return { reader, digests: (await reader.digests(root).catch(ignoreUnreadable)) ?? [] };
}

/** The valid events under `root`, as parsed. */
export async function entriesUnder(
  repo: Repository,
  snapshot: Snapshot,
  root: string,
): Promise<Entry[]> {
  const { reader, digests } = await openFolder(repo, snapshot, root, true);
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
  const { reader, digests } = await openFolder(repo, snapshot, root);
  const keys = new Set([...ids].map(keyOf));
  const found: Entry[][] = [];
  for (const { folder } of digests.filter((digest) => holdsAny(digest.keys, keys))) {
    found.push((await reader.entries(folder)).filter((entry) => ids.has(entry.id)));
  }
  return found.flat();
}

async function idsIn(reader: FolderReader, digest: Digest): Promise<string[]> {
  const text = await reader.derivedText('ids', digest, async () =>
    (await reader.entries(digest.folder)).map(({ id }) => id).join('\n'),
  );
  return text.split('\n');
}

/** The entries whose ids begin as one of `prefixes` does. The caller narrows them down. */
export async function entriesWithPrefixes(
  reader: FolderReader,
  digests: readonly Digest[],
  prefixes: readonly string[],
): Promise<Entry[]> {
  const mayHold = prefixTest(prefixes);
  const startOf = (id: string): string => id.slice(0, SHORTEST_PREFIX);
  const starts = new Set(prefixes.map(startOf));
  const isWanted = (id: string): boolean =>
    starts.has(startOf(id)) && prefixes.some((prefix) => id.startsWith(prefix));
  const found: Entry[][] = [];
  for (const digest of digests.filter(({ keys }) => mayHold(keys))) {
    // A key knows only an id's first characters, which in a long journal several folders share.
    if (!(await idsIn(reader, digest)).some(isWanted)) continue;
    found.push((await reader.entries(digest.folder)).filter(({ id }) => starts.has(startOf(id))));
  }
  return found.flat();
}

export async function entriesWithPrefixesUnder(
  repo: Repository,
  snapshot: Snapshot,
  root: string,
  prefixes: readonly string[],
): Promise<Entry[]> {
  const { reader, digests } = await openFolder(repo, snapshot, root);
  return entriesWithPrefixes(reader, digests, prefixes);
}
