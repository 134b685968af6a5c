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

export function memoize<K, V>(memo: Map<K, V>, key: K, compute: () => V): V {
  if (!memo.has(key)) memo.set(key, compute());
  return memo.get(key) as V;
}

/** Maps `size` items at a time, and starts each batch while the one before is running: enough to keep git busy, few enough to bound memory. */
export async function mapInBatches<T, R>(
  items: readonly T[],
  size: number,
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[][] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    for (let batch; (batch = next++) * size < items.length;)
      results[batch] = await Promise.all(items.slice(batch * size, (batch + 1) * size).map(map));
  };
  await Promise.all([work(), work()]);
  return results.flat();
}
