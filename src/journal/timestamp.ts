const ISO_8601 = /^(\d{4})-?(\d\d)-?(\d\d)[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)$/i;

/** Microseconds since 1970, which `Date` is too coarse for. Undefined unless `ts` is a real time with a zone. */
export function instantOf(ts: string): number | undefined {
  const match = ISO_8601.exec(ts);
  if (!match) return undefined;
  const part = (index: number): number => Number(match[index] ?? 0);
  const day = new Date(0);
  day.setUTCFullYear(part(1), part(2) - 1, part(3));
  if (day.getUTCMonth() !== part(2) - 1 || part(4) > 23 || part(5) > 59 || part(6) > 59 || part(9) > 23 || part(10) > 59) return undefined;
  const offsetMinutes = (match[8] === '-' ? -1 : 1) * (part(9) * 60 + part(10));
  const seconds = (part(4) * 60 + part(5) - offsetMinutes) * 60 + part(6);
  return day.getTime() * 1000 + seconds * 1e6 + Number((match[7] ?? '').slice(0, 6).padEnd(6, '0'));
}

/** `YYYY-MM-DDTHH:MM:SS.ffffffZ` */
export function formatInstant(instant: number): string {
  const milliseconds = Math.floor(instant / 1000);
  return new Date(milliseconds).toISOString().replace('Z', `${String(instant - milliseconds * 1000).padStart(3, '0')}Z`);
}
