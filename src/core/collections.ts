export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function countBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** Multiset difference: each of `others` cancels the first equal item. */
export function subtract<T>(
  items: readonly T[],
  others: Iterable<T>,
  keyOf: (item: T) => string = String,
): T[] {
  const counts = countBy(others, keyOf);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key);
    if (left) counts.set(key, left - 1);
    return !left;
  });
}

/** Multiset intersection: the items that one of `others` would cancel. */
export function intersect(items: readonly string[], others: Iterable<string>): string[] {
  return subtract(items, subtract(items, others));
}

export function memoize<K, V>(memo: Map<K, V>, key: K, compute: () => V): V {
  if (!memo.has(key)) memo.set(key, compute());
  return memo.get(key) as V;
}

export function inChunks<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** Maps two chunks of `size` items at a time: enough to keep git busy, and few enough to bound memory. */
export async function mapInChunks<T, R>(
  items: readonly T[],
  size: number,
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[][] = [];
  // Both workers draw from this one iterator.
  const waiting = inChunks(items, size).entries();
  async function work(): Promise<void> {
    for (const [index, chunk] of waiting) results[index] = await Promise.all(chunk.map(map));
  }
  await Promise.all([work(), work()]);
  return results.flat();
}
