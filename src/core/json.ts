import { compareText } from './text.js';

/** The way to a value: keys, and indexes in lists. */
export type Place = readonly (string | number)[];

export function valueAt(value: unknown, place: Place): unknown {
  return place.reduce(
    (parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key],
    value,
  );
}

/** A replacer for `JSON.stringify` under which equal values give equal text. */
export function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)));
}
