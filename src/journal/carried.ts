// `close --carry` records an item again under a new reference. The copy keeps the earlier ones, so that whoever still
// knows the item by one of those claims and finishes the same work.
import { actionIndexOf, type Entry } from './entry.js';

/** The references under which the event or next action `ref` was known before, the latest first. */
export function formerRefsOf({ id, carried }: Entry, ref: string): string[] {
  if (!carried) return [];
  return ref === id ? carried.event : (carried.next[actionIndexOf(ref)] ?? []);
}

export function withFormerRefs(entry: Entry, ref: string): string[] {
  return [ref, ...formerRefsOf(entry, ref)];
}

export function allFormerRefsOf({ carried }: Entry): string[] {
  return carried ? [...carried.event, ...carried.next.flat()] : [];
}
