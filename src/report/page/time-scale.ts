// Where a time stands on the timeline.
import { DAY } from './format.js';
import { report } from './report.js';

export interface Scale {
  from: number;
  to: number;
}

const TICKS = 4;
const HOUR_AND_MINUTE = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const DAY_AND_MONTH = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
const MONTH_AND_YEAR = new Intl.DateTimeFormat('en-GB', { month: 'short', year: 'numeric' });

/** The last `days` of activity, so that a quiet repository still shows its last work. */
export function scaleOf(days: number): Scale {
  const times = [
    ...report.branches.shown.flatMap(({ first, last }) => [first, last]),
    ...report.transitions.shown.map(({ time }) => time),
  ];
  const to = Math.min(Math.max(...times), report.writtenAt);
  const from = Math.max(Math.min(...times), to - days * DAY);
  return { from: Math.min(from, to - DAY / 24), to };
}

function shareOf(time: number, { from, to }: Scale): number {
  return Math.min(Math.max((time - from) / (to - from), 0), 1);
}

/** The CSS that places a span of time, or a moment. */
export function placeOf(scale: Scale, start: number, end?: number): Record<string, string> {
  const left = shareOf(start, scale);
  if (end === undefined) return { left: `${100 * left}%` };
  return { left: `${100 * left}%`, width: `${100 * Math.max(shareOf(end, scale) - left, 0)}%` };
}

function tickFormat(length: number): Intl.DateTimeFormat {
  if (length < DAY) return HOUR_AND_MINUTE;
  return length < 300 * DAY ? DAY_AND_MONTH : MONTH_AND_YEAR;
}

/** Labels at even distances, from one end to the other. */
export function ticksOf({ from, to }: Scale): string[] {
  const format = tickFormat(to - from);
  return Array.from({ length: TICKS + 1 }, (_, index) =>
    format.format(from + ((to - from) * index) / TICKS),
  );
}
