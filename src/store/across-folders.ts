// When the digests of several folders are not enough, and one of the folders must be read whole.
import type { Digest } from '../cache/digests.js';
import { holdsAny, keyOf, repeatedKeys, unpackKeys } from '../cache/id-keys.js';
import { closableIn } from '../journal/condense.js';
import { unknownIdsOf } from '../journal/references.js';

export interface Crossings {
  events: number;
  /** The keys that more than one event has. */
  repeated: Set<number>;
  neededWhole: Set<Digest>;
}

/** The keys of the events that one digest left out and another refers to. */
export function keysNamedAcrossFolders(digests: readonly Digest[]): number[] {
  const named = new Set(digests.flatMap(({ entries }) => [...unknownIdsOf(entries)]));
  if (named.size === 0) return [];
  for (const id of digests.flatMap((digest) => closableIn(digest, named))) named.delete(id);
  return [...named].map(keyOf);
}

export function crossingsOf(
  digests: readonly Digest[],
  named = keysNamedAcrossFolders(digests),
): Crossings {
  const keys = unpackKeys(...digests.map((digest) => digest.keys));
  const repeated = repeatedKeys(keys);
  const neededKeys = new Set([...repeated, ...named]);
  const neededWhole = new Set(digests.filter((digest) => holdsAny(digest.keys, neededKeys)));
  return { events: keys.length, repeated, neededWhole };
}
