import { type Entry, newestFirst, targetOf } from './entry.js';
import { applyReferences } from './references.js';
import { contextEnds, hasOpenActions, listOf } from './state.js';

/** HANDOFF.md shows validations and files from at most this many events. */
export const NEWEST_KEPT = 10;

export interface Condensed {
  entries: Entry[];
  /** Open validations that were left out, and only counted. */
  omittedValidations: number;
}

/**
 * Settles a part of the journal on its own and keeps what can still show in HANDOFF.md, whatever the rest holds.
 * This is sound because nothing reopens a closed event. A reference from elsewhere to a dropped event or to a
 * validation needs the whole part again: see `closableIn`.
 */
export function condense(part: readonly Entry[], recent: number): Condensed {
  const { entries, ambiguousEnds } = applyReferences(part);
  const unsettled = new Set([...ambiguousEnds, ...entries.filter((entry) => entry.unknownRefs)]);
  const stillNamed = new Set([...unsettled].flatMap((entry) => entry.refs ?? []).map(targetOf));
  const newest = entries.toSorted(newestFirst);
  const validations = newest.filter((entry) => listOf(entry) === 'validations');
  const kept = new Set([
    ...unsettled,
    ...newest.slice(0, recent),
    ...validations.slice(0, NEWEST_KEPT),
    ...newest.filter((entry) => entry.files).slice(0, NEWEST_KEPT),
    ...[...contextEnds(entries).values()].flatMap(({ latest, deciding }) => [
      latest,
      deciding ?? latest,
    ]),
    ...entries.filter(
      (entry) =>
        (listOf(entry) ?? 'validations') !== 'validations' ||
        hasOpenActions(entry) ||
        stillNamed.has(entry.id) ||
        (entry.type === 'session_end' && !entry.paired),
    ),
  ]);
  return {
    // In order, which makes every later sort a single pass.
    entries: newest
      .filter((entry) => kept.has(entry))
      .reverse()
      .map((entry) =>
        entry.refs && !unsettled.has(entry) ? { ...entry, refs: undefined } : entry,
      ),
    omittedValidations: validations.filter((entry) => !kept.has(entry)).length,
  };
}

/** Those of `named` that other parts can close without the whole of this part. Closing a kept validation would uncover an omitted one. */
export function closableIn(
  { entries, omittedValidations }: Condensed,
  named: ReadonlySet<string>,
): string[] {
  return entries
    .filter(
      (entry) =>
        named.has(entry.id) && (omittedValidations === 0 || listOf(entry) !== 'validations'),
    )
    .map((entry) => entry.id);
}
