// `close --carry` gives an item a new reference, and whoever was working on it still knows the old one.
// So closing the original also closes the copy.
import type { Target } from '../branches/find-targets.js';
import type { ForeignEvent } from '../branches/view.js';
import { addTo } from '../core/collections.js';
import { formerRefsOf, withFormerRefs } from '../journal/carried.js';
import { actionRef, type Entry, targetOf } from '../journal/entry.js';
import { applyReferences } from '../journal/references.js';
import { canBeHidden, hasOpenActions, itemOf } from '../journal/state.js';
import { isWorthCarrying } from './carry.js';

export function mayHaveBeenCarried({ entry }: Target): boolean {
  return hasOpenActions(entry) || (canBeHidden(entry) && isWorthCarrying(itemOf(entry)));
}

function openRefsOf({ id, actions = [] }: Entry): string[] {
  const open = actions.flatMap((action, index) => (action === null ? [] : [actionRef(id, index)]));
  return [id, ...open];
}

/** The open copies of events and actions, by each reference whose closing would have closed the original. */
function copiesByFormerRef(
  entries: readonly Entry[],
  place: Target['place'],
): Map<string, Target[]> {
  const copies = new Map<string, Target[]>();
  for (const entry of entries.filter(({ carried, open }) => carried && open)) {
    for (const ref of openRefsOf(entry)) {
      const former = formerRefsOf(entry, ref);
      // An action goes with its event, unless the event's copy takes it along anyway.
      const events = former.map(targetOf).filter((id) => !entry.carried?.event.includes(id));
      for (const each of [...former, ...events]) addTo(copies, each, { ref, entry, place });
    }
  }
  return copies;
}

/** The open copies of each of `originals`, in this journal or on another branch, by the original's reference. */
export function carriedCopiesOf(
  originals: readonly Target[],
  own: readonly Entry[],
  foreign: ReadonlyMap<string, ForeignEvent>,
): Map<string, Target[]> {
  const theirs = applyReferences([...foreign.values()].map(({ entry }) => entry)).entries;
  const places = [copiesByFormerRef(own, 'journal'), copiesByFormerRef(theirs, 'elsewhere')];
  const found = new Map<string, Target[]>();
  for (const { ref, entry } of originals) {
    // Two clones may each have made a copy, so closing one copy closes the other.
    const refs = withFormerRefs(entry, ref);
    const copies = places.flatMap((byRef) => refs.flatMap((each) => byRef.get(each) ?? []));
    const others = copies.filter((copy) => copy.entry.id !== entry.id);
    if (others.length > 0) found.set(ref, others);
  }
  return found;
}
