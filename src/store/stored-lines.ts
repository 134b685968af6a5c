import { groupBy, mapInChunks } from '../core/collections.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, withoutBom } from '../core/text.js';
import type { Entry } from '../journal/entry.js';

/** The stored line of each entry, byte for byte. Each file is read once. */
export async function storedLines(
  snapshot: Snapshot,
  entries: readonly Entry[],
): Promise<Map<Entry, string>> {
  const lines = new Map<Entry, string>();
  await mapInChunks([...groupBy(entries, (entry) => entry.path)], 256, async ([path, inFile]) => {
    const stored = splitLines(
      (await snapshot.read(path).catch(ignoreUnreadable))?.toString() ?? '',
    );
    for (const entry of inFile) lines.set(entry, withoutBom(stored[entry.line - 1] ?? ''));
  });
  return lines;
}
