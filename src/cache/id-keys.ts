// A digest lists its events as numbers, because 100,000 of those are compared ten times faster than the ids.
// Two ids with one key are harmless: a key only ever says where to look.
import { quickHash } from '../core/quick-hash.js';

export function keyOf(id: string): number {
  return quickHash([id]);
}

export function packKeys(ids: readonly string[]): string {
  return Buffer.from(new Float64Array(ids.map(keyOf)).buffer).toString('base64');
}

export function unpackKeys(...packed: string[]): Float64Array {
  const bytes = Buffer.concat(packed.map((keys) => Buffer.from(keys, 'base64')));
  // Copied, because a Buffer may start at an offset that a Float64Array cannot.
  return new Float64Array(new Uint8Array(bytes).buffer);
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
