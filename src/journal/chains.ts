import { addTo } from '../core/collections.js';
import { claimEnds } from './claims.js';
import { contextEnds } from './contexts.js';
import { type Entry, targetOf } from './entry.js';
import { matchSessions } from './sessions.js';
import { hiddenItems, LISTS, reduceState, refsOf } from './state.js';

/**
 * The ids of `seeds` and of every entry that must stay with them for the state to read the same:
 * both ends of each reference and session, an item's claims and their ends, and the event that decides whether their context is closed.
 */
export function withChains(entries: readonly Entry[], seeds: Iterable<string>): Set<string> {
  const needs = new Map<string, string[]>();
  const tie = (a: string, b: string): void => {
    addTo(needs, a, b);
    addTo(needs, b, a);
  };
  const contexts = contextEnds(entries);
  for (const [start, end] of matchSessions(entries)) tie(start.id, end.id);
  for (const entry of entries) {
    for (const ref of entry.refs ?? []) tie(entry.id, targetOf(ref));
    const deciding = contexts.get(entry.context)?.deciding;
    if (deciding) addTo(needs, entry.id, deciding.id);
  }
  for (const [claim, end] of claimEnds(entries, contexts)) {
    addTo(needs, targetOf(claim.claim?.takes ?? ''), claim.id);
    if (end) addTo(needs, claim.id, end.id);
  }
  const staying = new Set(seeds);
  for (const id of staying) for (const needed of needs.get(id) ?? []) staying.add(needed);
  return staying;
}

/** The events that have closed the contexts of other branches' entries, such as those of an abandoned branch. */
function closersOf(elsewhere: readonly Entry[], entries: readonly Entry[]): string[] {
  const here = new Set(entries.map(({ id }) => id));
  const contexts = contextEnds(entries);
  return elsewhere.flatMap(({ id, context, time }) => {
    const deciding = contexts.get(context)?.deciding;
    return deciding && time <= deciding.time && !here.has(id) ? [deciding.id] : [];
  });
}

/** The entries from before `cutoff` (in microseconds) that can go without changing the state, with or without those `elsewhere`. */
export function archivable(
  entries: readonly Entry[],
  cutoff: number,
  elsewhere: readonly Entry[] = [],
): Entry[] {
  const state = reduceState(entries);
  const openContexts = new Set(state.contexts.map((item) => item.context));
  const shown = [
    ...LISTS.flatMap((list) => state[list]),
    ...state.contexts,
    ...hiddenItems(state),
  ].filter((item) => item.type !== 'validation' || openContexts.has(item.context));
  const staying = withChains(entries, [
    ...shown.flatMap(refsOf).map(targetOf),
    ...closersOf(elsewhere, entries),
    ...entries.filter((entry) => entry.time >= cutoff).map((entry) => entry.id),
  ]);
  return entries.filter((entry) => !staying.has(entry.id));
}
