// The false positives that a repository lists under `allowSecrets`.
import type { Match } from './match.js';

/** A value this long is not part of an entry by chance. */
const DISTINCTIVE_LENGTH = 16;

/** `password=abc123` is in `use password=abc123 here`, but not in `password=abc12345`. */
function holdsWhole(entry: string, text: string): boolean {
  const [, ...rests] = entry.split(text);
  return rests.some((rest) => !/^[A-Za-z\d]/.test(rest));
}

/** An entry may be the value, the value with its label, a part of either, or a sentence around them. */
export function isAllowed({ value, context }: Match, entries: readonly string[]): boolean {
  return entries.some((entry) => {
    // A render escapes some characters of what the entry was written for.
    if (context.includes(entry) || context.replaceAll('\\', '').includes(entry)) return true;
    if (value.length >= DISTINCTIVE_LENGTH) return entry.includes(value);
    return context !== value && holdsWhole(entry, context);
  });
}
