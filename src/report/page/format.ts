// Numbers, times and types in words.
import { report } from './report.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const NUMBER = new Intl.NumberFormat('en');
const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export function number(value: number): string {
  return NUMBER.format(value);
}

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** In the reader's time zone. */
export function moment(time: number): string {
  return MOMENT.format(time);
}

export function duration(length: number): string {
  if (length < MINUTE) return 'under a minute';
  if (length < HOUR) return count(Math.floor(length / MINUTE), 'minute');
  if (length < 2 * DAY) return count(Math.floor(length / HOUR), 'hour');
  if (length < 90 * DAY) return count(Math.floor(length / DAY), 'day');
  if (length < 730 * DAY) return count(Math.floor(length / (30.4 * DAY)), 'month');
  return count(Math.floor(length / (365 * DAY)), 'year');
}

/** Counted up to the writing of the report, since it knows nothing of what came later. */
export function age(time: number): string {
  return duration(report.writtenAt - time);
}

/** `session_start` as `Session start`. */
export function typeName(type: string): string {
  if (type === 'action') return 'Next action';
  return type.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}
