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
  /** The number of the line with the first marker. */
  firstConflictLine: number | undefined;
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

function sameContent(a: readonly Line[], b: readonly Line[]): boolean {
  return a.length === b.length && a.every((line, index) => line.content === b[index]?.content);
}

/** The lines that one id keeps, or undefined if the two sides changed it differently. */
function mergeOneId({ base, ours, theirs }: Sides<Line[]>): Line[] | undefined {
  if (sameContent(ours, theirs) || sameContent(theirs, base)) return ours;
  return sameContent(ours, base) ? theirs : undefined;
}

function betweenMarkers(ours: Line[], theirs: Line[], markerSize: number): string[] {
  return [
    `${'<'.repeat(markerSize)} ours`,
    ...ours.map(({ raw }) => raw),
    '='.repeat(markerSize),
    ...theirs.map(({ raw }) => raw),
    `${'>'.repeat(markerSize)} theirs`,
  ];
}

/** Ours, unless we have no such file. */
export function lineEndingFor({ ours, theirs }: Sides<Buffer | undefined>): string {
  return lineEndingOf(ours?.length ? ours : theirs);
}

/**
 * Merges one batch file three ways, by event id. Lines keep their bytes, and ours come first.
 * What one side removed stays removed; an id that the sides changed differently is a conflict.
 */
export function mergeEvents(sides: Sides<Buffer | undefined>, markerSize = 7): EventMerge {
  const baseLines = linesById(sides.base);
  const ourLines = linesById(sides.ours);
  const theirLines = linesById(sides.theirs);
  const conflicts: string[] = [];
  const raws: string[] = [];
  let firstConflictLine: number | undefined;
  for (const id of new Set([...ourLines.keys(), ...theirLines.keys()])) {
    const ours = distinct(ourLines.get(id));
    const theirs = distinct(theirLines.get(id));
    const kept = mergeOneId({ base: distinct(baseLines.get(id)), ours, theirs });
    if (kept) {
      for (const { raw } of kept) raws.push(raw);
      continue;
    }
    conflicts.push(id);
    firstConflictLine ??= raws.length + 1;
    for (const raw of betweenMarkers(ours, theirs, markerSize)) raws.push(raw);
  }
  return { merged: joinRawLines(raws, lineEndingFor(sides)), conflicts, firstConflictLine };
}
