import { findTargets, type Target } from '../branches/find-targets.js';
import { eventsOf, foreignEventsOf, type JournalView, viewOf } from '../branches/view.js';
import { beginReadingElsewhere, type Elsewhere } from '../branches/events-elsewhere.js';
import { Refusal } from '../core/errors.js';
import { isInvalid } from '../core/findings.js';
import { ARCHIVE_FOLDER, splitPath } from '../core/layout.js';
import { actionIndexOf, actionRef, type Entry, oldestFirst, targetOf } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import { applyReferences } from '../journal/references.js';
import { matchSessions } from '../journal/sessions.js';
import {
  type EventState,
  eventStates,
  type Item,
  itemOf,
  LISTS,
  refsOf,
} from '../journal/state.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { entriesUnder, entriesWithIds, entriesWithPrefixes } from '../store/lookup.js';
import { assembleJournal, openJournal } from '../store/read-journal.js';

export interface ShowOptions {
  /** An id, or at least its first four characters. */
  ref: string;
  /** Also tell what other branches say of an event that this checkout has. */
  all?: boolean;
}

export interface ShownEvent {
  event: JournalEvent;
  path: string;
  state: EventState;
  /** The ids of the events that closed it. */
  closedBy: string[];
  /** Those events, and the ones that it closed. */
  closers: Item[];
  closes: Item[];
  actions: { ref: string; text: string; open: boolean; closedBy: string[] }[];
  /** As `status` lists it, with its claim, if it is in one of the lists. */
  item?: Item | undefined;
  /** The branches that have it, if this checkout does not. */
  branches?: string[] | undefined;
}

/** The entries that bear on the target, with their references applied. */
async function entriesAround(
  { opened, entries }: JournalView,
  { place }: Target,
): Promise<Entry[]> {
  if (place !== 'archive') return entries;
  const live = new Set(entries.map(({ id }) => id));
  const archived = await entriesUnder(opened.repo, opened.snapshot, ARCHIVE_FOLDER);
  return applyReferences([...entries, ...archived.filter(({ id }) => !live.has(id))]).entries;
}

function entriesNaming(ref: string, entries: readonly Entry[]): Entry[] {
  return entries.filter(({ refs }) => refs?.includes(ref));
}

function closersOf(entry: Entry, entries: readonly Entry[]): Entry[] {
  const naming = entriesNaming(entry.id, entries);
  const sessionEnd = entry.type === 'session_start' ? matchSessions(entries).get(entry) : undefined;
  return (sessionEnd ? [...naming, sessionEnd] : naming).sort(oldestFirst);
}

/** What the event resolves or supersedes, as far as it can be found. */
async function itemsNamedBy(
  { opened }: JournalView,
  refs: readonly string[],
  entries: readonly Entry[],
): Promise<Item[]> {
  if (refs.length === 0) return [];
  const ids = refs.map(targetOf);
  const live = await entriesWithPrefixes(opened.reader, opened.digests, ids);
  const archived = await entriesWithIds(opened.repo, opened.snapshot, ARCHIVE_FOLDER, new Set(ids));
  // The entries as stored come last, because they still have the text of their closed actions.
  const byId = new Map([...entries, ...archived, ...live].map((entry) => [entry.id, entry]));
  return refs.flatMap((ref) => {
    const target = byId.get(targetOf(ref));
    if (!target) return [];
    const item = { ...itemOf(target), closed: undefined };
    if (ref === target.id) return [item];
    return [
      {
        ...item,
        ref,
        type: 'action',
        summary: target.actions?.[actionIndexOf(ref)] ?? `an action of: ${target.summary}`,
      },
    ];
  });
}

/** One event whole, with its state, what it closed and what closed it. It is looked for in the archive and on other branches too. */
export async function show(repo: Repository, { ref, all }: ShowOptions): Promise<ShownEvent> {
  const opened = await openJournal(repo, await workingSnapshot(repo));
  let elsewhere: Elsewhere | undefined;
  const readElsewhere = async (): Promise<Elsewhere> =>
    elsewhere ?? (await beginReadingElsewhere(repo))();
  const targets = await findTargets(opened, [ref.trim()], async () => {
    elsewhere = await readElsewhere();
    return foreignEventsOf(opened, elsewhere);
  });
  const [target] = [...targets.values()] as [Target];
  const { id, path } = target.entry;
  const journal = await assembleJournal(opened, { wholeFolders: new Set([splitPath(path)[0]]) });
  repo.listener.warn(journal.findings.filter(isInvalid));
  // Whoever looks at a question wants its answer, which is usually on another branch.
  const needsOthers = all || target.place === 'elsewhere' || target.entry.type === 'question';
  const view = await viewOf(opened, journal, needsOthers ? await readElsewhere() : undefined);

  const entries = await entriesAround(view, target);
  const entry = entries.find((each) => each.id === id);
  const event = (await eventsOf(opened.snapshot, view.foreign, [target.entry])).get(id);
  if (!entry || !event) throw new Refusal(`${path} has just changed; try again`);
  // What only another branch says of our event changes nothing here.
  const counting = target.place === 'journal' ? journal.keptEntries : entries;
  const closers = closersOf(entry, counting);
  return {
    event,
    path,
    state: eventStates(counting)(entry),
    closedBy: closers.map((closer) => closer.id),
    closers: closers.map((closer) => ({ ...itemOf(closer), closed: undefined })),
    closes: await itemsNamedBy(view, target.entry.refs ?? [], entries),
    actions: (event.next_actions ?? []).map((text, index) => ({
      ref: actionRef(id, index),
      text,
      open: entry.open && entry.actions?.[index] !== null,
      closedBy: entriesNaming(actionRef(id, index), counting).map((closer) => closer.id),
    })),
    item: LISTS.flatMap((list) => view.state[list]).find((item) =>
      refsOf(item).includes(target.ref),
    ),
    branches: view.foreign.get(id)?.branches,
  };
}
