// A history grows at its end, so two versions are compared from where they part.
import { subtract } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE, isFragment } from '../core/layout.js';
import { changedFiles, mayDiffer, readIfReadable, type Snapshot } from '../core/snapshot.js';
import { linesOf } from './line.js';

const LINE_FEED = 0x0a;

export interface LinesByAge {
  old: string[];
  added: string[];
}

/** How many lines the two have in common before they part. */
export function sharedLines(lines: readonly string[], earlier: readonly string[]): number {
  const firstDifference = lines.findIndex((line, index) => line !== earlier[index]);
  return firstDifference < 0 ? lines.length : firstDifference;
}

/** Splits `lines` into those that `earlier` has too and the others. */
export function splitByAge(lines: readonly string[], earlier: readonly string[]): LinesByAge {
  const shared = sharedLines(lines, earlier);
  const rest = lines.slice(shared);
  const added = subtract(rest, earlier.slice(shared));
  return { old: lines.slice(0, shared).concat(subtract(rest, added)), added };
}

/** The length of the whole lines of `before`, if `after` opens with them, and otherwise 0. */
function sharedOpening(before: Buffer | undefined, after: Buffer | undefined): number {
  if (!before || !after) return 0;
  const length = before.lastIndexOf(LINE_FEED) + 1;
  return before.subarray(0, length).equals(after.subarray(0, length)) ? length : 0;
}

/** The lines that the history files of `after` have and those of `before` lack. */
export async function linesAddedBetween(before: Snapshot, after: Snapshot): Promise<string[]> {
  const paths = (await changedFiles(before, after, FRAGMENTS_FOLDER)).filter(isFragment);
  if (await mayDiffer(before, after, HISTORY_FILE)) paths.unshift(HISTORY_FILE);
  const was: string[][] = [];
  const is: string[][] = [];
  for (const path of paths) {
    const [earlier, current] = await Promise.all([
      readIfReadable(before, path),
      readIfReadable(after, path),
    ]);
    const shared = sharedOpening(earlier, current);
    was.push(linesOf(earlier?.subarray(shared)));
    is.push(linesOf(current?.subarray(shared)));
  }
  return splitByAge(is.flat(), was.flat()).added;
}
