// `close --carry` gives an item a new reference, and whoever was working on it still knows the old one.
// So closing the original also closes the copy.
import type { Target } from '../branches/find-targets.js';
import { eventsOf, type ForeignEvent } from '../branches/view.js';
import { addTo } from '../core/collections.js';
import type { Snapshot } from '../core/snapshot.js';
import { actionIndexOf, actionRef, type Entry, targetOf } from '../journal/entry.js';
import { applyReferences } from '../journal/references.js';
import { canBeHidden, hasOpenActions, itemOf } from '../journal/state.js';
import { isWorthCarrying } from './carry.js';

export function mayHaveBeenCarried({ entry }: Target): boolean {
  return hasOpenActions(entry) || (canBeHidden(entry) && isWorthCarrying(itemOf(entry)));
}

/** The references into `copy` that stand for `original`: the whole event, or the next action with the same text. */
function counterpartsIn(copy: Entry, { ref, entry }: Target): string[] {
  if (ref === entry.id) return [copy.id];
  const text = entry.actions?.[actionIndexOf(ref)];
  const actions = copy.actions ?? [];
  return actions.flatMap((action, index) => (action === text ? [actionRef(copy.id, index)] : []));
}

/** The open copies of each of `originals`, in this journal or on another branch, by the original's reference. */
export async function carriedCopiesOf(
  originals: readonly Target[],
  snapshot: Snapshot,
  own: readonly Entry[],
  foreign: ReadonlyMap<string, ForeignEvent>,
): Promise<Map<string, Target[]>> {
  const theirs = applyReferences([...foreign.values()].map(({ entry }) => entry)).entries;
  const copies = [...own, ...theirs].filter((entry) => entry.routine && canBeHidden(entry));
  // A condensed journal has dropped the references, so they are read from the events.
  const events = await eventsOf(snapshot, foreign, copies);
  const copiesById = new Map<string, Entry[]>();
  for (const copy of copies) {
    const ids = new Set(events.get(copy.id)?.supersedes?.map(targetOf));
    for (const id of ids) addTo(copiesById, id, copy);
  }

  const found = new Map<string, Target[]>();
  for (const original of originals) {
    for (const entry of copiesById.get(original.entry.id) ?? []) {
      const place = foreign.has(entry.id) ? 'elsewhere' : 'journal';
      for (const ref of counterpartsIn(entry, original))
        addTo(found, original.ref, { ref, entry, place });
    }
  }
  return found;
}
