import { createHash } from 'node:crypto';

/** The first `digits` hex digits of a SHA-256. */
export function hashOf(data: string | NodeJS.ArrayBufferView, digits = 32): string {
  return createHash('sha256').update(data).digest('hex').slice(0, digits);
}
