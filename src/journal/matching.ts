// What it means for an event to have a word, or to concern a file.
import { posix } from 'node:path';
import { memoize } from '../core/collections.js';
import { folded } from '../core/folding.js';
import type { JournalEvent } from './event.js';

export function searchableText({
  summary,
  details = '',
  next_actions: actions = [],
}: JournalEvent): string {
  return folded([summary, details, ...actions].join(' '));
}

/** Folded, and split wherever there is white space. */
export function searchWords(given: readonly string[]): string[] {
  return folded(given.join(' ')).split(' ').filter(Boolean);
}

/** `./src\core/` as `src/core`, and the top folder as `.`. */
export function normalPath(path: string): string {
  const isNormal = !/\\|\/\/|\/$|(?:^|\/)\.\.?(?:\/|$)|^\s|\s$/.test(path);
  return isNormal
    ? path
    : posix.normalize(path.trim().replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
}

/** The path and each folder above it. */
function withFolders(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [path] : [path, ...withFolders(parent)];
}

/** Returns the test of whether one of an event's files is one of the normal `paths`, a folder above it, or anything below it. */
export function pathTest(
  paths: readonly string[],
): (files: readonly string[] | undefined) => boolean {
  const exact = new Set(paths);
  const withAncestors = new Set(paths.flatMap(withFolders));
  const answers = new Map<string, boolean>();
  function concerns(file: string): boolean {
    const path = normalPath(file);
    return withAncestors.has(path) || withFolders(path).some((folder) => exact.has(folder));
  }
  return (files) => files?.some((file) => memoize(answers, file, () => concerns(file))) ?? false;
}
