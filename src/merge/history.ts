import { subtract } from '../core/collections.js';
import { joinRawLines, lineEndingOf, rawLinesOf } from '../core/text.js';
import { sortByTime } from '../history/line.js';
import type { Sides } from './events.js';

const BOM = /^\xef\xbb\xbf/;

function bare(raw: string): string {
  return raw.replace(BOM, '').replace(/[ \t]+$/, '');
}

/** Keeps the base's lines in place, less those that a side removed, and interleaves both sides' new lines by time. */
export function mergeHistory(sides: Sides<Buffer | undefined>): Buffer {
  const [base, ours, theirs] = [rawLinesOf(sides.base), rawLinesOf(sides.ours), rawLinesOf(sides.theirs)];
  const minus = (lines: string[], others: string[]): string[] => subtract(lines, others, bare);
  const [removedByUs, removedByThem] = [minus(base, ours), minus(base, theirs)];
  // Of equal lines, the one that went is taken to be the last.
  const kept = minus(base.toReversed(), [...removedByUs, ...minus(removedByThem, removedByUs)]).reverse();
  const ourNew = minus(ours, base);
  const added = sortByTime([ourNew, minus(minus(theirs, base), ourNew)], bare);
  const lines = [...kept, ...added].map((raw) => raw.replace(BOM, ''));
  if (BOM.test(ours[0] ?? '') && lines.length > 0) lines[0] = `\xef\xbb\xbf${lines[0]}`;
  return joinRawLines(lines, lineEndingOf(sides.ours?.length ? sides.ours : sides.theirs));
}
