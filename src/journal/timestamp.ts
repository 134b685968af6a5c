/** The forms that Python's `fromisoformat` takes: any one character between the date and the time, and any precision. */
const ISO_8601 =
  /^(\d{4})-?(\d\d)-?(\d\d).(\d\d)(?::?(\d\d)(?::?(\d\d))?)?(?:[.,](\d+))? ?(?:Z|([+-])(\d\d)(?::?(\d\d)(?::?(\d\d))?)?)$/i;
const WEEK_DATE = /^(\d{4})-?W(\d\d)-?([1-7])/;

/** `2026-W27-7` as `2026-07-05`. The first week of a year is the one with 4 January in it. */
function calendarDateOf(_: string, year: string, week: string, weekday: string): string {
  const weekdayOfFourth = new Date(Date.UTC(Number(year), 0, 4)).getUTCDay() || 7;
  const dayOfYear = 4 - weekdayOfFourth + (Number(week) - 1) * 7 + Number(weekday);
  return new Date(Date.UTC(Number(year), 0, dayOfYear)).toISOString().slice(0, 10);
}

/** Microseconds since 1970, which `Date` is too coarse for. Undefined unless `ts` is a real time with a zone. */
export function instantOf(ts: string): number | undefined {
  const match = ISO_8601.exec(ts) ?? ISO_8601.exec(ts.trim().replace(WEEK_DATE, calendarDateOf));
  if (!match) return undefined;
  const year = Number(match[1]);
  const month = Number(match[2]);
  const day = Number(match[3]);
  const hour = Number(match[4]);
  const minute = Number(match[5] ?? 0);
  const second = Number(match[6] ?? 0);
  const microsecond = Number((match[7] ?? '').slice(0, 6).padEnd(6, '0'));
  const offsetSign = match[8] === '-' ? -1 : 1;
  const offsetHours = Number(match[9] ?? 0);
  const offsetMinutes = Number(match[10] ?? 0);
  const offsetSeconds = Number(match[11] ?? 0);
  if (!isRealDay(year, month, day) || hour > 23 || minute > 59 || second > 59) return undefined;
  if (offsetHours > 23 || offsetMinutes > 59) return undefined;
  const offset = offsetSign * (offsetHours * 3600 + offsetMinutes * 60 + offsetSeconds);
  return Date.UTC(year, month - 1, day, hour, minute, second - offset) * 1000 + microsecond;
}

/** As `Date` counts, for the `ts` of an event that has been checked. */
export function parseMilliseconds(ts: string): number {
  // `Date` reads the form that the tools write, and `status` then need not compile the pattern.
  const isUsualForm = ts[10] === 'T' && ts.endsWith('Z');
  const quickly = isUsualForm ? Date.parse(ts) : NaN;
  return Number.isNaN(quickly) ? (instantOf(ts) ?? 0) / 1000 : quickly;
}

function isRealDay(year: number, month: number, day: number): boolean {
  // `Date` would read a year below 100 as one of the 1900s.
  if (year < 100 || month < 1 || month > 12 || day < 1) return false;
  return day <= 28 || Date.UTC(year, month - 1, day) < Date.UTC(year, month, 1);
}

/** `YYYY-MM` in UTC. */
export function monthOf(instant: number): string {
  return formatInstant(instant).slice(0, 7);
}

/** `YYYY-MM-DDTHH:MM:SS.ffffffZ` */
export function formatInstant(instant: number): string {
  const milliseconds = Math.floor(instant / 1000);
  return new Date(milliseconds)
    .toISOString()
    .replace('Z', `${String(instant - milliseconds * 1000).padStart(3, '0')}Z`);
}
