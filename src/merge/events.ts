import { groupBy } from '../core/collections.js';
import {
  joinRawLines,
  lineEndingOf,
  rawLinesOf,
  rawLineText,
  withoutRawBom,
} from '../core/text.js';
import { identify } from '../journal/identity.js';

export type Sides<T> = Record<'base' | 'ours' | 'theirs', T>;

export interface EventMerge {
  merged: Buffer;
  /** The ids that stand between conflict markers in `merged`. */
  conflicts: string[];
}

interface Line {
  raw: string;
  id: string;
  content: string;
}

function linesById(bytes: Buffer | undefined): Map<string, Line[]> {
  // A byte order mark belongs to the file, not to its first event.
  const raws = rawLinesOf(bytes)
    .map(withoutRawBom)
    .filter((raw) => raw.trim() !== '');
  return groupBy(
    raws.map((raw) => ({ raw, ...identify(rawLineText(raw)) })),
    (line) => line.id,
  );
}

function distinct(lines: readonly Line[] = []): Line[] {
  return [...groupBy(lines, (line) => line.content).values()].flatMap((copies) =>
    copies.slice(0, 1),
  );
}

/**
 * Merges one batch file three ways, by event id. Lines keep their bytes, and ours come first.
 * What one side removed stays removed; an id that the sides changed differently is a conflict.
 */
export function mergeEvents(sides: Sides<Buffer | undefined>, markerSize = 7): EventMerge {
  const [base, ours, theirs] = [
    linesById(sides.base),
    linesById(sides.ours),
    linesById(sides.theirs),
  ];
  const conflicts: string[] = [];
  const lines = [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((id) => {
    const [was, mine, other] = [
      distinct(base.get(id)),
      distinct(ours.get(id)),
      distinct(theirs.get(id)),
    ];
    const same = (a: Line[], b: Line[]): boolean =>
      a.length === b.length && a.every((line, index) => line.content === b[index]?.content);
    const raws = (side: Line[]): string[] => side.map((line) => line.raw);
    if (same(mine, other) || same(other, was)) return raws(mine);
    if (same(mine, was)) return raws(other);
    conflicts.push(id);
    return [
      `${'<'.repeat(markerSize)} ours`,
      ...raws(mine),
      '='.repeat(markerSize),
      ...raws(other),
      `${'>'.repeat(markerSize)} theirs`,
    ];
  });
  return {
    merged: joinRawLines(lines, lineEndingOf(sides.ours?.length ? sides.ours : sides.theirs)),
    conflicts,
  };
}
