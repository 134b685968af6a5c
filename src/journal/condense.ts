import { groupBy } from '../core/collections.js';
import { allFormerRefsOf } from './carried.js';
import { contextEnds } from './contexts.js';
import { type Entry, mostUrgentFirst, newestFirst, targetOf } from './entry.js';
import { applyReferences } from './references.js';
import { hasOpenActions, listOf } from './state.js';

/** HANDOFF.md shows decisions, validations and files from at most this many events. */
export const NEWEST_KEPT = 10;

export interface Condensed {
  entries: Entry[];
  /** Open validations that were left out, and only counted. */
  omittedValidations: number;
  /** Only in an abridged part (see `abridge`): the closed contexts that it leaves out, and how many open decisions they have. */
  omittedContexts?: string[];
  omittedDecisions?: number;
  /** The times of the part's first and last event, and how many events count as recent ones. */
  span: { oldest: number; newest: number; notRoutine: number };
}

/**
 * Settles a part of the journal on its own and keeps what can still show in HANDOFF.md, whatever the rest holds.
 * This is sound because nothing reopens a closed event. A reference from elsewhere to a dropped event or to a
 * validation needs the whole part again: see `closableIn`.
 */
export function condense(part: readonly Entry[], recent: number): Condensed {
  const { entries, ambiguousEnds } = applyReferences(part);
  // These name something outside this part, or are at fault, and so keep their references.
  const unsettled = new Set([...ambiguousEnds, ...entries.filter((entry) => entry.unknownRefs)]);
  const stillNamed = new Set([...unsettled].flatMap((entry) => entry.refs ?? []).map(targetOf));
  const newest = entries.toSorted(newestFirst);
  const notRoutine = newest.filter((entry) => !entry.routine);
  const validations = newest.filter((entry) => listOf(entry) === 'validations');
  const kept = new Set([
    ...unsettled,
    ...newestOfEachKind(newest, recent),
    ...firstOfList(validations),
    ...lastWordOfEachSession(newest),
    ...claimsThatMayCount(entries),
    ...[...contextEnds(entries).values()].flatMap(({ latest, deciding }) => [
      latest,
      deciding ?? latest,
    ]),
    ...entries.filter((entry) => shapesTheState(entry) || stillNamed.has(entry.id)),
  ]);
  // In order, which makes every later sort a single pass.
  const inOrder = newest.filter((entry) => kept.has(entry)).reverse();
  return {
    entries: inOrder.map((entry) =>
      entry.refs && !unsettled.has(entry) ? { ...entry, refs: undefined } : entry,
    ),
    omittedValidations: validations.filter((entry) => !kept.has(entry)).length,
    span: {
      oldest: newest.at(-1)?.time ?? 0,
      newest: newest[0]?.time ?? 0,
      notRoutine: notRoutine.length,
    },
  };
}

/** What the lists of recent events and files may show. */
export function newestOfEachKind(newest: readonly Entry[], recent: number): Entry[] {
  return [
    ...newest.slice(0, recent),
    ...newest.filter((entry) => !entry.routine).slice(0, recent),
    ...newest.filter((entry) => entry.files).slice(0, NEWEST_KEPT),
  ];
}

/** What a capped list may show: the most urgent, or in the Python helper's render the newest. */
export function firstOfList(newest: readonly Entry[]): Entry[] {
  const mostUrgent = newest.toSorted(mostUrgentFirst);
  return [...newest.slice(0, NEWEST_KEPT), ...mostUrgent.slice(0, NEWEST_KEPT)];
}

/** These end claims, and `brief` tells how the last session ended. */
function lastWordOfEachSession(newest: readonly Entry[]): Entry[] {
  const endings = newest.filter(({ type }) => type === 'session_end' || type === 'handoff');
  const bySession = groupBy(endings, ({ type, context, agent, session, worktree }) =>
    JSON.stringify([type, context, agent, session, worktree]),
  );
  return [...bySession.values()].map(([last]) => last as Entry);
}

/** All events that take or end a claim, but for those that only take what this part has finished. */
function claimsThatMayCount(entries: readonly Entry[]): Entry[] {
  const withField = entries.filter((entry) => entry.claim);
  if (withField.length === 0) return [];
  const closed = new Set(entries.filter((entry) => !entry.open).map((entry) => entry.id));
  for (const ref of entries.flatMap(allFormerRefsOf)) closed.delete(targetOf(ref));
  return withField.filter(({ claim }) => claim?.ends || !closed.has(targetOf(claim?.takes ?? '')));
}

/** Open items, apart from the many validations, and session ends whose start may be in another part. */
function shapesTheState(entry: Entry): boolean {
  const list = listOf(entry);
  if (list !== undefined && list !== 'validations') return true;
  return hasOpenActions(entry) || (entry.type === 'session_end' && !entry.paired);
}

/**
 * Those of `named` that other parts can close without the whole of this part. If a part keeps 8 of its 20 validations
 * and a later one resolves one of the 8, the ninth is needed. And a closed item was kept without its claims, which
 * are needed if `close --carry` has copied it.
 */
export function closableIn(
  { entries, omittedValidations, omittedDecisions }: Condensed,
  named: ReadonlySet<string>,
): string[] {
  const uncoversOthers = (entry: Entry): boolean => {
    if (listOf(entry) === 'decisions') return Boolean(omittedDecisions);
    return listOf(entry) === 'validations' && omittedValidations > 0;
  };
  return entries
    .filter((entry) => named.has(entry.id) && entry.open && !uncoversOthers(entry))
    .map((entry) => entry.id);
}
