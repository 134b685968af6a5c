import { createHash } from 'node:crypto';

type Data = string | NodeJS.ArrayBufferView;

/** The first `digits` hex digits of a SHA-256. */
export function hashOf(data: Data | Data[], digits = 32): string {
  const hash = createHash('sha256');
  for (const part of Array.isArray(data) ? data : [data]) hash.update(part);
  return hash.digest('hex').slice(0, digits);
}
