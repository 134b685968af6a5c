// Checks of option values that several operations share. Each is named by its flag.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { normalPath } from '../journal/matching.js';
import type { Repository } from '../repo/repository.js';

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
  if (count === undefined || (Number.isInteger(count) && count >= 0)) return;
  throw new UsageError(`--${flag} takes a whole number, not "${count}"`);
}

/** The way from the top to a file, whose absolute path may reach the top through a link. */
function wayTo(root: string, file: string): string {
  for (let folder = file; folder !== dirname(folder); folder = dirname(folder)) {
    const isTop = folder === root || (existsSync(folder) && realpathSync.native(folder) === root);
    if (isTop) return relative(folder, file) || '.';
  }
  return relative(root, file);
}

/** The path for an event: from the top, so that it means the same file to every reader. One that is outside stays as it was typed. */
export function pathFromTop({ root, callerFolder }: Repository, typed: string): string {
  const file = resolve(callerFolder, typed);
  const isFromHere =
    /^\.\.?(?:[/\\]|$)/.test(typed) || (existsSync(file) && !existsSync(join(root, typed)));
  if (!isAbsolute(typed) && (callerFolder === root || !isFromHere)) return typed;
  const path = normalPath(wayTo(root, file));
  return /^\.\.(?:\/|$)/.test(path) || isAbsolute(path) ? typed : path;
}

/** A path that a user typed may be meant from the top, as events name them, or from the folder where the user stands. */
export function pathsMeantBy(repo: Repository, typed: string): string[] {
  if (typed.trim() === '') throw new UsageError('--file takes a path, not an empty value');
  const fromHere = wayTo(repo.root, resolve(repo.callerFolder, typed));
  const isOnlyFromHere = /^\.\.?(?:[/\\]|$)/.test(typed);
  return [...new Set((isOnlyFromHere ? [fromHere] : [typed, fromHere]).map(normalPath))];
}
