/**
 * 48 bits from two multiplicative hashes, for work on every event, where setting up a SHA-256 costs ten times the hashing.
 * It tells accidental differences apart and resists no forger. Its values are stored in HANDOFF.md, so it must not change.
 */
export function quickHash(parts: readonly (string | null | undefined)[]): number {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (const part of parts) {
    const text = part ?? '';
    // The step past the last character mixes in a separator that no character equals.
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 0x10000;
      high = Math.imul(high ^ code, 0x85ebca6b);
      high ^= high >>> 13;
      low = Math.imul(low ^ code, 0xc2b2ae35);
      low ^= low >>> 16;
    }
  }
  return (Math.imul(high, 0x27d4eb2f) >>> 16) * 2 ** 32 + (low >>> 0);
}
