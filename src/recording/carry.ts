import { groupBy } from '../core/collections.js';
import { withFormerRefs } from '../journal/carried.js';
import { actionIndexOf, type Entry, oldestFirst, targetOf } from '../journal/entry.js';
import type { CarriedField, EventDraft, JournalEvent } from '../journal/event.js';
import { type Item, refsOf } from '../journal/state.js';

/** Sessions and plans end with their branch. Blockers, todos and next actions still want doing. */
export function isWorthCarrying({ type }: Item): boolean {
  return type !== 'session_start' && type !== 'plan';
}

/** An event that says the same as the `refs` into `original` do, and replaces them. */
function copyOf(
  original: JournalEvent,
  entry: Entry,
  refs: readonly string[],
): Omit<EventDraft, 'agent'> {
  const { type, summary, details, scope, files, tags, priority, next_actions = [] } = original;
  const isWhole = refs.includes(entry.id);
  const actionRefs = refs
    .filter((ref) => ref !== entry.id)
    .sort((a, b) => actionIndexOf(a) - actionIndexOf(b));
  const actions = actionRefs.flatMap((ref) => next_actions[actionIndexOf(ref)] ?? []);
  const carried: CarriedField = {
    event: isWhole ? withFormerRefs(entry, entry.id) : [],
    next: actionRefs.map((ref) => withFormerRefs(entry, ref)),
  };
  return {
    type: isWhole ? type : 'handoff',
    summary: isWhole ? summary : `Left to do after ${entry.context}: ${summary}`,
    details,
    scope,
    files,
    tags,
    priority,
    next_actions: actions.length > 0 ? actions : undefined,
    supersedes: [...refs],
    carried,
  };
}

/** A copy of each of `entries`, which `items` and their twins come from, with just its open actions. */
export function carriedDrafts(
  items: readonly Item[],
  entries: readonly Entry[],
  events: ReadonlyMap<string, JournalEvent>,
  agent: EventDraft['agent'],
): EventDraft[] {
  const refsById = groupBy(items.flatMap(refsOf), targetOf);
  // Oldest first, so that the copies keep their order.
  return entries.toSorted(oldestFirst).flatMap((entry) => {
    const original = events.get(entry.id);
    const refs = refsById.get(entry.id);
    return original && refs ? [{ ...copyOf(original, entry, refs), agent } as EventDraft] : [];
  });
}
