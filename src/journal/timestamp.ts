const ISO_8601 =
  /^(\d{4})-?(\d\d)-?(\d\d)[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)$/i;

/** Microseconds since 1970, which `Date` is too coarse for. Undefined unless `ts` is a real time with a zone. */
export function instantOf(ts: string): number | undefined {
  const match = ISO_8601.exec(ts);
  if (!match) return undefined;
  const [year, month, day, hour, minute] = [
    Number(match[1]),
    Number(match[2]),
    Number(match[3]),
    Number(match[4]),
    Number(match[5]),
  ];
  const [second, offsetHours, offsetMinutes] = [
    Number(match[6] ?? 0),
    Number(match[9] ?? 0),
    Number(match[10] ?? 0),
  ];
  const midnight = Date.UTC(year, month - 1, day);
  const isRealDay =
    year >= 100 &&
    month >= 1 &&
    month <= 12 &&
    day >= 1 &&
    (day <= 28 || midnight < Date.UTC(year, month, 1));
  if (
    !isRealDay ||
    hour > 23 ||
    minute > 59 ||
    second > 59 ||
    offsetHours > 23 ||
    offsetMinutes > 59
  )
    return undefined;
  const minutes =
    hour * 60 + minute - (match[8] === '-' ? -1 : 1) * (offsetHours * 60 + offsetMinutes);
  return (
    midnight * 1000 +
    (minutes * 60 + second) * 1e6 +
    Number((match[7] ?? '').slice(0, 6).padEnd(6, '0'))
  );
}

/** `YYYY-MM-DDTHH:MM:SS.ffffffZ` */
export function formatInstant(instant: number): string {
  const milliseconds = Math.floor(instant / 1000);
  return new Date(milliseconds)
    .toISOString()
    .replace('Z', `${String(instant - milliseconds * 1000).padStart(3, '0')}Z`);
}
