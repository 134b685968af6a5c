// Completes the references of new events, and works out which targets must be copied in.
import { beginReadingElsewhere } from '../branches/events-elsewhere.js';
import { findTargets, type Target } from '../branches/find-targets.js';
import { type ForeignEvent, foreignEventsOf } from '../branches/view.js';
import { addTo } from '../core/collections.js';
import { FaultsError, GitError, UsageError } from '../core/errors.js';
import { listSome } from '../core/text.js';
import { actionIndexOf, type Entry, shortRef, targetOf } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import type { CondensedJournal } from '../journal/journal.js';
import { applyReferences, unknownIdsOf } from '../journal/references.js';
import { reduceState } from '../journal/state.js';
import type { OpenedJournal } from '../store/read-journal.js';
import { carriedCopiesOf, mayHaveBeenCarried } from './carried-copies.js';
import { copiesFromArchive, copiesFromElsewhere, type Copy } from './copy-in.js';

/** What a writer has read under the lock. A `JournalView` of all branches is one. */
export interface KnownJournal {
  opened: OpenedJournal;
  journal: CondensedJournal;
  foreign?: ReadonlyMap<string, ForeignEvent>;
  /** The kept entries together with the foreign ones. */
  entries?: readonly Entry[];
}

export function referencesOf({ resolves = [], supersedes = [] }: JournalEvent): string[] {
  return [...resolves, ...supersedes];
}

export function replaceReferences(event: JournalEvent, replace: (ref: string) => string[]): void {
  for (const field of ['resolves', 'supersedes'] as const) {
    const refs = event[field];
    if (refs) event[field] = [...new Set(refs.flatMap(replace))];
  }
}

export type ForeignReader = () => Promise<ReadonlyMap<string, ForeignEvent>>;

/** Other branches are read only if they are needed, and once. */
export function foreignReader({ opened, foreign }: KnownJournal): ForeignReader {
  let reading = foreign && Promise.resolve(foreign);
  async function read(): Promise<ReadonlyMap<string, ForeignEvent>> {
    const finish = await beginReadingElsewhere(opened.repo);
    return foreignEventsOf(opened, await finish());
  }
  return () => {
    reading ??= read();
    return reading;
  };
}

/** For what other branches only add to. Recording must go on without them, as in a partial clone that is offline. */
export async function foreignOrNone(
  { opened }: KnownJournal,
  readForeign: ForeignReader,
): ReturnType<ForeignReader> {
  try {
    return await readForeign();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    opened.repo.listener.note(`other branches were not looked at: ${error.message}`);
    return new Map();
  }
}

function namesStart(event: JournalEvent, targets: ReadonlyMap<string, Target>): boolean {
  const named = referencesOf(event).flatMap((ref) => targets.get(ref) ?? []);
  const starts = new Set(
    named
      .filter(({ ref, entry }) => entry.type === 'session_start' && ref === entry.id)
      .map(({ ref }) => ref),
  );
  if (starts.size > 1)
    throw new UsageError(
      'the event was not added: a session_end names more than one session_start',
    );
  return starts.size === 1;
}

async function copiesFor(
  { opened, journal }: KnownJournal,
  targets: readonly Target[],
  readForeign: ForeignReader,
): Promise<Copy[]> {
  const { repo, snapshot } = opened;
  const idsAt = (place: Target['place']): string[] =>
    targets.filter((target) => target.place === place).map(({ entry }) => entry.id);
  const fromElsewhere = async (ids: string[]): Promise<Copy[]> =>
    ids.length > 0
      ? copiesFromElsewhere(repo, await readForeign(), new Set(ids), journal.options.allowSecrets)
      : [];
  // What a cherry-pick left dangling is mended along the way, if it can be.
  const dangling = journal.findings.some(({ rule }) => rule === 'unknown-reference')
    ? [...unknownIdsOf(journal.keptEntries)]
    : [];
  const elsewhere = await fromElsewhere([...idsAt('elsewhere'), ...dangling]).catch(
    (error: unknown) => {
      if (error instanceof FaultsError && dangling.length > 0)
        return fromElsewhere(idsAt('elsewhere'));
      throw error;
    },
  );
  // A branch from before an archiving may refer to what is archived here.
  const neededByCopies = elsewhere
    .flatMap(({ events }) => events.flatMap(({ entry }) => entry.refs ?? []))
    .map(targetOf);
  return [
    ...elsewhere,
    ...(await copiesFromArchive(repo, snapshot, new Set([...idsAt('archive'), ...neededByCopies]))),
  ];
}

/** For each next action of another branch among `targets`: the actions with the same text, which it stands for. */
async function twinsElsewhere(
  targets: readonly Target[],
  readForeign: ForeignReader,
): Promise<Map<string, Target[]>> {
  const actions = targets.filter(
    ({ place, ref, entry }) => place === 'elsewhere' && ref !== entry.id,
  );
  if (actions.length === 0) return new Map();
  const foreign = await readForeign();
  const state = reduceState(
    applyReferences([...foreign.values()].map(({ entry }) => entry)).entries,
  );
  const named = new Set(actions.map(({ ref }) => ref));
  const twins = new Map<string, Target[]>();
  for (const item of [...state.actions, ...state.hiddenActions].filter(({ ref }) =>
    named.has(ref),
  )) {
    for (const ref of item.twins ?? []) {
      const entry = foreign.get(targetOf(ref))?.entry;
      if (entry) addTo(twins, item.ref, { ref, entry, place: 'elsewhere' });
    }
  }
  return twins;
}

/** Two agents may have done the same work. A condensed journal keeps every item that is open. */
function noteClosedAlready({ opened, journal }: KnownJournal, items: readonly Target[]): void {
  const kept = new Map(journal.keptEntries.map((entry) => [entry.id, entry]));
  function isClosed({ ref, entry: { id }, place }: Target): boolean {
    const entry = kept.get(id);
    const isOpen = entry?.open && entry.actions?.[actionIndexOf(ref)] !== null;
    return place === 'journal' && !isOpen;
  }
  const closed = items.filter(isClosed).map(({ ref }) => shortRef(ref));
  if (closed.length === 0) return;
  opened.repo.listener.note(
    `closed already: ${listSome(closed)}; \`git handoff show ${closed[0]}\` says how`,
  );
}

/** Has the events name what stands for their targets too, and returns those further targets. */
function nameAsWell(
  events: readonly JournalEvent[],
  further: ReadonlyMap<string, Target[]>,
): Target[] {
  const withFurther = (ref: string): string[] => [
    ref,
    ...(further.get(ref) ?? []).map((target) => target.ref),
  ];
  for (const event of events) replaceReferences(event, withFurther);
  return [...further.values()].flat();
}

/** Replaces each prefix in the events by its whole reference. Returns the copies to make, and the session ends that name their start. */
export async function resolveReferences(
  known: KnownJournal,
  events: readonly JournalEvent[],
  readForeign: ForeignReader,
): Promise<{ copies: Copy[]; namingStart: Set<JournalEvent> }> {
  const { opened, journal } = known;
  const targets = await findTargets(opened, events.flatMap(referencesOf), readForeign);
  const namingStart = new Set(
    events.filter((event) => event.type === 'session_end' && namesStart(event, targets)),
  );
  for (const event of events) replaceReferences(event, (ref) => [targets.get(ref)?.ref ?? ref]);
  const needed = [...targets.values()];
  needed.push(...nameAsWell(events, await twinsElsewhere(needed, readForeign)));

  // The routine events are those that `close` writes, copies among them.
  const closers = events.filter(({ routine }) => !routine);
  const originals = needed.filter(mayHaveBeenCarried);
  if (closers.some((event) => referencesOf(event).length > 0) && originals.length > 0) {
    const foreign = await foreignOrNone(known, readForeign);
    const carried = carriedCopiesOf(originals, journal.keptEntries, foreign);
    needed.push(...nameAsWell(closers, carried));
    noteClosedAlready(
      known,
      originals.filter(({ ref }) => !carried.has(ref)),
    );
  }
  return { copies: await copiesFor(known, needed, readForeign), namingStart };
}
