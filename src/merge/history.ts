import { groupBy, subtract } from '../core/collections.js';
import { joinRawLines, RAW_BOM, rawLinesOf, withoutRawBom } from '../core/text.js';
import { sortByTime } from '../history/line.js';
import { lineEndingFor, type Sides } from './events.js';

/** A line that one side has and the base lacks. */
interface Addition {
  raw: string;
  /** The index of the base line that it stands before; the base's length for the end. */
  position: number;
}

interface Difference {
  /** The indexes of the base lines that the side still has. */
  kept: Set<number>;
  added: Addition[];
}

/** A line without what editors add or strip. */
function comparable(raw: string): string {
  return withoutRawBom(raw).replace(/[ \t]+$/, '');
}

function textOf(addition: Addition): string {
  return comparable(addition.raw);
}

/** How one side differs from the base. If the base has a line once and the side twice, the second is the new one. */
function differenceFrom(base: readonly string[], side: readonly string[]): Difference {
  const lastToFirst = [...base.keys()].reverse();
  const unmatchedIndexes = groupBy(lastToFirst, (index) => comparable(base[index] ?? ''));
  const kept = new Set<number>();
  const added: Addition[] = [];
  let sinceLastBaseLine: Addition[] = [];
  for (const raw of side) {
    const index = unmatchedIndexes.get(comparable(raw))?.pop();
    if (index === undefined) {
      const addition = { raw, position: base.length };
      added.push(addition);
      sinceLastBaseLine.push(addition);
    } else {
      kept.add(index);
      for (const addition of sinceLastBaseLine) addition.position = index;
      sinceLastBaseLine = [];
    }
  }
  return { kept, added };
}

/** Keeps the base's lines in place, less those that a side removed. New lines stay between the same base lines, interleaved by time. */
export function mergeHistory(sides: Sides<Buffer | undefined>): Buffer {
  const base = rawLinesOf(sides.base);
  const ourLines = rawLinesOf(sides.ours);
  const ours = differenceFrom(base, ourLines);
  const theirs = differenceFrom(base, rawLinesOf(sides.theirs));
  const onlyTheirs = subtract(theirs.added, ours.added, textOf);
  const ourAdditions = groupBy(ours.added, ({ position }) => position);
  const theirAdditions = groupBy(onlyTheirs, ({ position }) => position);

  const lines: string[] = [];
  for (let position = 0; position <= base.length; position++) {
    const runs = [ourAdditions.get(position) ?? [], theirAdditions.get(position) ?? []];
    for (const { raw } of sortByTime(runs, textOf)) lines.push(withoutRawBom(raw));
    const isKeptByBoth = ours.kept.has(position) && theirs.kept.has(position);
    if (isKeptByBoth) lines.push(withoutRawBom(base[position] ?? ''));
  }
  const hasBom = ourLines[0]?.startsWith(RAW_BOM);
  if (hasBom && lines.length > 0) lines[0] = RAW_BOM + lines[0];
  return joinRawLines(lines, lineEndingFor(sides));
}
