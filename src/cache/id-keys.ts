// A digest lists its events as numbers, because 100,000 of those are compared ten times faster than the ids.
// Two ids with one key are harmless: a key only ever says where to look.
import { quickHash } from '../core/quick-hash.js';

/** The shortest start of an id that may stand for it. */
export const SHORTEST_PREFIX = 4;

// A key's upper 18 bits come from the start of the id alone, so that a prefix can be looked up too.
const PREFIX_RANGE = 2 ** 18;
const REST_RANGE = 2 ** 35;

function prefixKeyOf(id: string): number {
  return quickHash([id.slice(0, SHORTEST_PREFIX)]) % PREFIX_RANGE;
}

export function keyOf(id: string): number {
  return prefixKeyOf(id) * REST_RANGE + (quickHash([id]) % REST_RANGE);
}

/** Returns the test of whether packed keys may hold an id that starts with one of `prefixes`. */
export function prefixTest(prefixes: readonly string[]): (packed: string) => boolean {
  const wanted = new Set(prefixes.map(prefixKeyOf));
  return (packed) => unpackKeys(packed).some((key) => wanted.has(Math.floor(key / REST_RANGE)));
}

export function packKeys(ids: readonly string[]): string {
  return Buffer.from(new Float64Array(ids.map(keyOf)).buffer).toString('base64');
}

export function unpackKeys(...packed: string[]): Float64Array {
  const parts = packed.map((keys) => Buffer.from(keys, 'base64'));
  // Not `Buffer.concat`, whose result may start at an offset that a Float64Array cannot, and would be copied again.
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    bytes.set(part, filled);
    filled += part.length;
  }
  return new Float64Array(bytes.buffer);
}

export function repeatedKeys(keys: Float64Array): Set<number> {
  const sorted = keys.toSorted();
  const repeated = new Set<number>();
  for (let index = 1; index < sorted.length; index++) {
    if (sorted[index] === sorted[index - 1]) repeated.add(sorted[index] as number);
  }
  return repeated;
}

export function holdsAny(packed: string, wanted: ReadonlySet<number>): boolean {
  return wanted.size > 0 && unpackKeys(packed).some((key) => wanted.has(key));
}

export function sortedTogether(packed: readonly string[]): string {
  return Buffer.from(unpackKeys(...packed).sort().buffer).toString('base64');
}

/** A search by halves. */
export function isAmongSorted(sorted: Float64Array, key: number): boolean {
  let start = 0;
  let end = sorted.length;
  while (start < end) {
    const middle = (start + end) >>> 1;
    if ((sorted[middle] as number) < key) start = middle + 1;
    else end = middle;
  }
  return sorted[start] === key;
}
