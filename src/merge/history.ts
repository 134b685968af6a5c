import { groupBy, subtract } from '../core/collections.js';
import { joinRawLines, lineEndingOf, RAW_BOM, rawLinesOf, withoutRawBom } from '../core/text.js';
import { sortByTime } from '../history/line.js';
import type { Sides } from './events.js';

function bare(raw: string): string {
  return withoutRawBom(raw).replace(/[ \t]+$/, '');
}

interface Addition {
  raw: string;
  /** The index of the base line that it stands before; the base's length for the end. */
  gap: number;
}

/** How one side differs from the base. Of equal lines, the earliest are taken to be the base's. */
function compare(
  base: readonly string[],
  side: readonly string[],
): { kept: Set<number>; added: Addition[] } {
  const places = groupBy([...base.keys()].reverse(), (index) => bare(base[index] ?? ''));
  const [kept, added] = [new Set<number>(), [] as Addition[]];
  let waiting: Addition[] = [];
  for (const raw of side) {
    const place = places.get(bare(raw))?.pop();
    if (place === undefined) {
      waiting.push(added[added.push({ raw, gap: base.length }) - 1] as Addition);
    } else {
      kept.add(place);
      for (const addition of waiting) addition.gap = place;
      waiting = [];
    }
  }
  return { kept, added };
}

/** Keeps the base's lines in place, less those that a side removed. New lines stay between the same base lines, interleaved by time. */
export function mergeHistory(sides: Sides<Buffer | undefined>): Buffer {
  const [base, ourLines] = [rawLinesOf(sides.base), rawLinesOf(sides.ours)];
  const [ours, theirs] = [compare(base, ourLines), compare(base, rawLinesOf(sides.theirs))];
  const textOf = ({ raw }: Addition): string => bare(raw);
  const runs = [ours.added, subtract(theirs.added, ours.added, textOf)].map((added) =>
    groupBy(added, ({ gap }) => gap),
  );
  const addedAt = (gap: number): string[] =>
    sortByTime(
      runs.map((run) => run.get(gap) ?? []),
      textOf,
    ).map(({ raw }) => raw);
  const lines = [
    ...base.flatMap((raw, index) => [
      ...addedAt(index),
      ...(ours.kept.has(index) && theirs.kept.has(index) ? [raw] : []),
    ]),
    ...addedAt(base.length),
  ].map(withoutRawBom);
  if (ourLines[0]?.startsWith(RAW_BOM) && lines.length > 0) lines[0] = RAW_BOM + lines[0];
  return joinRawLines(lines, lineEndingOf(sides.ours?.length ? sides.ours : sides.theirs));
}
