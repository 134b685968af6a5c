// How much goes into the page.
import type { Capped } from './data.js';

/** The page stays under 5 MB, and this leaves room for its code. */
export const MAX_DATA_BYTES = 4_500_000;

/** In characters. */
export const LONGEST = { summary: 400, name: 120, path: 200 };

/** Of an event's files, labels, next actions and references. */
export const MOST_IN_AN_EVENT = 20;
export const MOST_ANSWERS = 3;

export interface Limits {
  /** The length of an event's details, in characters. */
  details: number;
  /** The length of each list. */
  list: number;
  /** How many of the newest events are there, whatever their state. */
  recent: number;
}

export const USUAL_LIMITS: Limits = { details: 6000, list: 300, recent: 1000 };
const SHORTEST_DETAILS = 300;

/** For a page that came out too large. Details give way before any item does. */
export function tighter({ details, list, recent }: Limits): Limits {
  if (details > SHORTEST_DETAILS) return { details: Math.floor(details / 3), list, recent };
  return { details, list: Math.floor(list / 2), recent: Math.floor(recent / 4) };
}

export function capped<T, Shown>(
  all: readonly T[],
  most: number,
  show: (each: T) => Shown,
): Capped<Shown> {
  return { shown: all.slice(0, most).map(show), total: all.length };
}
