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
import { isStillEnough, abridge } from '../journal/abridge.js';
import type { Repository } from '../repo/repository.js';
import { type Crossings, crossingsOf, keysNamedAcrossFolders } from './across-folders.js';
import type { FolderReader } from './folder-reader.js';

const NEWEST_APART = 2;
const FEWEST_WORTH_MERGING = 3;
/** In place of a folder's path. */
const OLDER = 'older months';

/** What the older months are needed for: all of the state, or just HANDOFF.md. */
export type Purpose = 'state' | 'render';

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

/** Undefined if the other folders need an event that `older` has left out, or repeat one of its ids. */
function crossingsWith(older: Digest, others: readonly Digest[]): Crossings | undefined {
  const otherEntries = others.flatMap(({ entries }) => entries);
  if (!isStillEnough(older, otherEntries)) return undefined;
  const named = keysNamedAcrossFolders([older, ...others]);
  const olderKeys = unpackKeys(older.keys);
  const isOlder = (key: number): boolean => isAmongSorted(olderKeys, key);
  const otherKeys = unpackKeys(...others.map(({ keys }) => keys));
  if (named.some(isOlder) || otherKeys.some(isOlder)) return undefined;
  return { ...crossingsOf(others, named), events: olderKeys.length + otherKeys.length };
}

async function cachedDigest(
  repo: Repository,
  purpose: Purpose,
  version: string,
  make: () => Promise<Digest | undefined>,
): Promise<Digest | undefined> {
  const store = new DigestStore(new Cache(repo, OBJECT_FAMILY), purpose, OLDER);
  const cached = store.get(OLDER);
  if (cached?.version === version) return cached;
  const made = await make();
  if (made) store.set(made);
  store.save();
  return made;
}

/**
 * The journal's digests with the older months' as one, or undefined where that would not do. It serves only for what
 * git has stored, where a folder's version covers everything below it.
 */
export async function withOlderMonthsMerged(
  repo: Repository,
  snapshot: Snapshot,
  reader: FolderReader,
  purpose: Purpose,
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

  function forState(): Promise<Digest | undefined> {
    return cachedDigest(repo, 'state', version, async () => {
      const otherFolders = new Set(others.map(({ folder }) => folder));
      const all = await reader.digests(EVENTS_FOLDER);
      const older = all.filter(({ folder }) => !otherFolders.has(folder));
      return merged(reader, older, version);
    });
  }

  function forRender(): Promise<Digest | undefined> {
    return cachedDigest(repo, 'render', version, async () => {
      const older = await forState();
      return older && abridge(older, reader.rules.recent);
    });
  }

  for (const read of purpose === 'render' ? [forRender, forState] : [forState]) {
    const older = await read();
    if (!older) return undefined;
    const crossings = crossingsWith(older, others);
    if (crossings) return { digests: [older, ...others], crossings };
  }
  return undefined;
}
