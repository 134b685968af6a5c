import { groupBy, mapInChunks } from '../core/collections.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, withoutBom } from '../core/text.js';

/** The stored line at each place, byte for byte. Each file is read once. */
export async function storedLines<Place extends { path: string; line: number }>(
  snapshot: Snapshot,
  places: readonly Place[],
): Promise<Map<Place, string>> {
  const lines = new Map<Place, string>();
  await mapInChunks([...groupBy(places, (place) => place.path)], 256, async ([path, inFile]) => {
    const stored = splitLines((await readIfReadable(snapshot, path))?.toString() ?? '');
    for (const place of inFile) lines.set(place, withoutBom(stored[place.line - 1] ?? ''));
  });
  return lines;
}
