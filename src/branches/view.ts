// The journal as a reader sees it: this checkout's alone, or together with every other branch's.
import { holdsAny, keyOf } from '../cache/id-keys.js';
import { memoize } from '../core/collections.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { combineStates, type ForeignEntry } from '../journal/across-branches.js';
import type { Entry } from '../journal/entry.js';
import { contextOf, type JournalEvent } from '../journal/event.js';
import type { CondensedJournal } from '../journal/journal.js';
import { eventValueOf } from '../journal/parse.js';
import { claimsOn, type Item, reduceState, type State, unfinishedItems } from '../journal/state.js';
import { parseMilliseconds } from '../journal/timestamp.js';
import { currentPosition } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { entriesWithIds } from '../store/lookup.js';
import {
  assembleJournal,
  type OpenedJournal,
  openJournal,
  type Wanted,
} from '../store/read-journal.js';
import { storedLines } from '../store/stored-lines.js';
import { beginReadingElsewhere, type Elsewhere, type FileElsewhere } from './events-elsewhere.js';
import { type BranchTip, defaultBranchesAmong } from './tips.js';

export interface ForeignEvent extends ForeignEntry {
  text: string;
  /** The longest version of its file. */
  file: FileElsewhere;
}

export interface JournalView {
  opened: OpenedJournal;
  /** This checkout's. */
  journal: CondensedJournal;
  /** What only others have, by id. Empty unless they were asked for. */
  foreign: Map<string, ForeignEvent>;
  tips: BranchTip[];
  /** The journal's kept entries and the foreign ones. */
  entries: Entry[];
  readonly state: State;
  /** Other branches' copies of items that the state lists under another reference. */
  unlistedCopies: Item[];
  /** This worktree's context. */
  context: string;
}

export interface ViewOptions extends Wanted {
  rev?: string | undefined;
  /** Add what only other branches and worktrees have. */
  all?: boolean | undefined;
}

const OLD_CLAIM_MS = 24 * 60 * 60 * 1000;

/** Of `events`, the ids that this checkout has too, as after a squash. */
async function idsAlsoHere(
  { repo, snapshot, reader, digests }: OpenedJournal,
  events: ReadonlyMap<string, ForeignEvent>,
): Promise<string[]> {
  const here: string[] = [];
  const others = new Set<string>();
  const files = new Map<string, Promise<Buffer | undefined>>();
  for (const [id, { entry, text }] of events) {
    // Nearly always such an event is in the file of the same name, which spares reading its whole folder.
    const sameFile = await memoize(files, entry.path, () => readIfReadable(snapshot, entry.path));
    if (sameFile?.includes(text)) here.push(id);
    else others.add(id);
  }
  const keys = new Set([...others].map(keyOf));
  const found = [await entriesWithIds(repo, snapshot, ARCHIVE_FOLDER, others)];
  for (const { folder } of digests.filter((digest) => holdsAny(digest.keys, keys)))
    found.push(await reader.entries(folder));
  return [...here, ...found.flat().map(({ id }) => id)];
}

export async function foreignEventsOf(
  opened: OpenedJournal,
  { files }: Elsewhere,
): Promise<Map<string, ForeignEvent>> {
  const events = new Map<string, ForeignEvent>();
  for (const file of files) {
    for (const { entry, text } of file.events) {
      const event = memoize(events, entry.id, () => ({ entry, text, file, branches: [] }));
      event.branches = [...new Set([...event.branches, ...file.branches])];
      if (file.events.length > event.file.events.length) event.file = file;
    }
  }
  for (const id of await idsAlsoHere(opened, events)) events.delete(id);
  return events;
}

function withOldClaimsMarked(state: State, now: Date): State {
  for (const claim of unfinishedItems(state).flatMap(claimsOn)) {
    const claimedAt = parseMilliseconds(claim.ts);
    if (now.getTime() - claimedAt > OLD_CLAIM_MS) claim.old = true;
  }
  return state;
}

/** Puts a view together from what has been read. */
export async function viewOf(
  opened: OpenedJournal,
  journal: CondensedJournal,
  elsewhere?: Elsewhere,
): Promise<JournalView> {
  const { repo } = opened;
  const foreign = elsewhere
    ? await foreignEventsOf(opened, elsewhere)
    : new Map<string, ForeignEvent>();
  const tips = elsewhere?.tips ?? [];
  const defaults = defaultBranchesAmong(tips, journal.options.trunk);
  const combined =
    foreign.size > 0
      ? combineStates(journal.keptEntries, [...foreign.values()], defaults)
      : undefined;
  let state: State | undefined;
  return {
    opened,
    journal,
    foreign,
    tips,
    entries: combined?.entries ?? journal.keptEntries,
    unlistedCopies: combined?.unlistedCopies ?? [],
    // `search` never asks for it.
    get state() {
      state ??= withOldClaimsMarked(
        combined?.state ?? reduceState(journal.keptEntries),
        repo.now(),
      );
      return state;
    },
    context: contextOf(await currentPosition(repo)),
  };
}

export async function readView(
  repo: Repository,
  { rev, all, ...wanted }: ViewOptions = {},
): Promise<JournalView> {
  const finishElsewhere = all ? await beginReadingElsewhere(repo) : undefined;
  const opened = await openJournal(repo, await snapshotAt(repo, rev));
  const [elsewhere, journal] = await Promise.all([
    finishElsewhere?.(),
    assembleJournal(opened, wanted),
  ]);
  return viewOf(opened, journal, elsewhere);
}

/** The whole events, with their details, of entries from the snapshot or from elsewhere. By id. */
export async function eventsOf(
  snapshot: Snapshot,
  foreign: ReadonlyMap<string, ForeignEvent>,
  entries: readonly Pick<Entry, 'id' | 'path' | 'line'>[],
): Promise<Map<string, JournalEvent>> {
  const lines = await storedLines(
    snapshot,
    entries.filter(({ id }) => !foreign.has(id)),
  );
  const events = new Map<string, JournalEvent>();
  for (const entry of entries) {
    const event = eventValueOf(foreign.get(entry.id)?.text ?? lines.get(entry) ?? '') as
      JournalEvent | undefined;
    // The file may have been rewritten since it was read.
    if (event?.id?.trim() === entry.id) events.set(entry.id, event);
  }
  return events;
}
