const ISO_8601 =
  /^(\d{4})-?(\d\d)-?(\d\d)[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)$/i;

/** Microseconds since 1970, which `Date` is too coarse for. Undefined unless `ts` is a real time with a zone. */
export function instantOf(ts: string): number | undefined {
  const match = ISO_8601.exec(ts);
  if (!match) return undefined;
  const year = Number(match[1]);
  const month = Number(match[2]);
  const day = Number(match[3]);
  const hour = Number(match[4]);
  const minute = Number(match[5]);
  const second = Number(match[6] ?? 0);
  const microsecond = Number((match[7] ?? '').slice(0, 6).padEnd(6, '0'));
  const offsetSign = match[8] === '-' ? -1 : 1;
  const offsetHours = Number(match[9] ?? 0);
  const offsetMinutes = Number(match[10] ?? 0);
  if (!isRealDay(year, month, day) || hour > 23 || minute > 59 || second > 59) return undefined;
  if (offsetHours > 23 || offsetMinutes > 59) return undefined;
  const offset = offsetSign * (offsetHours * 60 + offsetMinutes);
  return Date.UTC(year, month - 1, day, hour, minute - offset, second) * 1000 + microsecond;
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
