// Checks of option values that several operations share. Each is named by its flag.
import { UsageError } from '../core/errors.js';

export function oneOf<Choice extends string>(
  flag: string,
  text: string | undefined,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((each) => each === text?.toLowerCase());
  if (choice) return choice;
  const given = text === undefined ? '' : `, not "${text}"`;
  throw new UsageError(`--${flag} takes one of ${choices.join(', ')}${given}`);
}

export function checkCount(flag: string, count: number | undefined): void {
  if (count === undefined || (Number.isInteger(count) && count > 0)) return;
  throw new UsageError(`--${flag} takes a whole number above 0, not "${count}"`);
}
