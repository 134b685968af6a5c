// A commit or a merge changes the newest months. One digest can stand for all the older ones, and is less than half
// as long as theirs together, since each of those keeps its own newest events in case they are the journal's.
import { Cache } from '../cache/cache.js';
import { type Digest, DigestStore } from '../cache/digests.js';
import { isAmongSorted, sortedTogether, unpackKeys } from '../cache/id-keys.js';
import { hashOf } from '../core/hash.js';
import { EVENTS_FOLDER } from '../core/layout.js';
import { itemsByName, OBJECT_FAMILY, type Snapshot } from '../core/snapshot.js';
import { compareText } from '../core/text.js';
import { condense } from '../journal/condense.js';
import { addChecksums, type Entry } from '../journal/entry.js';
import type { Repository } from '../repo/repository.js';
import { type Crossings, crossingsOf, keysNamedAcrossFolders } from './across-folders.js';
import type { FolderReader } from './folder-reader.js';

const NEWEST_APART = 2;
const FEWEST_WORTH_MERGING = 3;
/** In place of a folder's path. */
const OLDER = 'older months';

/** Undefined if they hold an id twice, which only the separate folders can explain. */
async function merged(
  reader: FolderReader,
  digests: readonly Digest[],
  version: string,
): Promise<Digest | undefined> {
  const { repeated, neededWhole } = crossingsOf(digests);
  if (repeated.size > 0) return undefined;
  const parts: Entry[][] = [];
  let omitted = 0;
  for (const digest of digests) {
    const isWhole = neededWhole.has(digest);
    parts.push(isWhole ? await reader.entries(digest.folder) : digest.entries);
    if (!isWhole) omitted += digest.omittedValidations;
  }
  const { entries, omittedValidations, span } = condense(parts.flat(), reader.rules.recent);
  return {
    folder: OLDER,
    version,
    rules: reader.rulesKey,
    subfolders: [],
    keys: sortedTogether(digests.map(({ keys }) => keys)),
    checksum: digests.map(({ checksum }) => checksum).reduce(addChecksums, 0),
    findings: digests.flatMap(({ findings }) => findings),
    // Paths would be a quarter of its size, and only a finding about a reference needs one.
    entries: entries.map((entry) => (entry.refs ? entry : { ...entry, path: '' })),
    omittedValidations: omitted + omittedValidations,
    span,
  };
}

/**
 * The journal's digests with the older months' as one, or undefined where that would not do. It serves only to work
 * out the state, and only for what git has stored, where a folder's version covers everything below it.
 */
export async function withOlderMonthsMerged(
  repo: Repository,
  snapshot: Snapshot,
  reader: FolderReader,
): Promise<{ digests: Digest[]; crossings: Crossings } | undefined> {
  if (snapshot.family !== OBJECT_FAMILY) return undefined;
  const items = [...(await itemsByName(snapshot, EVENTS_FOLDER)).values()];
  const months = items
    .filter(({ kind }) => kind === 'folder')
    .sort((a, b) => compareText(a.name, b.name));
  const olderMonths = months.slice(0, -NEWEST_APART);
  if (olderMonths.length < FEWEST_WORTH_MERGING) return undefined;

  const olderFolders = new Set(olderMonths.map(({ name }) => `${EVENTS_FOLDER}/${name}`));
  const others = await reader.digests(EVENTS_FOLDER, olderFolders);
  const version = hashOf(JSON.stringify([olderMonths, reader.rulesKey]));
  const store = new DigestStore(new Cache(repo, OBJECT_FAMILY), 'merged', OLDER);
  let older = store.get(OLDER);
  if (older?.version !== version) {
    const otherFolders = new Set(others.map(({ folder }) => folder));
    const all = await reader.digests(EVENTS_FOLDER);
    older = await merged(
      reader,
      all.filter(({ folder }) => !otherFolders.has(folder)),
      version,
    );
    if (!older) return undefined;
    store.set(older);
    store.save();
  }
  const digests = [older, ...others];
  const named = keysNamedAcrossFolders(digests);
  const olderKeys = unpackKeys(older.keys);
  const isOlder = (key: number): boolean => isAmongSorted(olderKeys, key);
  const otherKeys = unpackKeys(...others.map(({ keys }) => keys));
  if (named.some(isOlder) || otherKeys.some(isOlder)) return undefined;
  const crossings = { ...crossingsOf(others, named), events: olderKeys.length + otherKeys.length };
  return { digests, crossings };
}
