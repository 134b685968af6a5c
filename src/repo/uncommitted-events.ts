// The event files of a worktree that its last commit lacks, or has in another form.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { RECENT_FILES } from '../core/hook-table.js';
import { EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { statOf, unlessMissing } from './files.js';
import { recordsOf } from './git.js';

import type { Repository } from './repository.js';
import { newAndChangedFiles } from './working-tree.js';

export interface UncommittedFile {
  path: string;
  /** `HEAD` surely lacks it. */
  isNew: boolean;
}

/** The newest two months, and more in a quiet journal. Undefined if there is no other, or the journal is not laid out in months. */
function recentMonths({ root }: Repository): string[] | undefined {
  const items = readdirSync(join(root, EVENTS_FOLDER), { withFileTypes: true });
  const folders = items.filter(
    (item) => item.isDirectory() || isEventFile(`${EVENTS_FOLDER}/${item.name}`),
  );
  if (!folders.every(({ name }) => /^\d{4}-\d\d$/.test(name))) return undefined;
  const recent: string[] = [];
  let files = 0;
  for (const month of folders
    .map(({ name }) => `${EVENTS_FOLDER}/${name}`)
    .sort()
    .reverse()) {
    if (recent.length >= 2 && files >= RECENT_FILES) return recent;
    recent.push(month);
    files += unlessMissing(() => readdirSync(join(root, month)))?.length ?? 0;
  }
  return undefined;
}

/** Untracked and staged files, which git can list without looking at each tracked one. */
async function addedFiles(repo: Repository, head: string): Promise<UncommittedFile[]> {
  const [untracked, staged] = await Promise.all([
    repo.git(['ls-files', '--others', '-z', '--', EVENTS_FOLDER]),
    repo.git([
      'diff-index',
      '--cached',
      '--relative',
      '--name-only',
      '-z',
      head,
      '--',
      EVENTS_FOLDER,
    ]),
  ]);
  return recordsOf(`${untracked}\0${staged}`, '\0').map((path) => ({ path, isNew: false }));
}

/**
 * Git-ignored files count too. No tool appends to an old month's committed files, so those are not compared:
 * in a new worktree git would read every one of them, because it cannot trust their times yet.
 */
export async function uncommittedEvents(
  repo: Repository,
  head: string | undefined,
): Promise<UncommittedFile[]> {
  const recent =
    head && statOf(join(repo.root, EVENTS_FOLDER))?.isDirectory() && recentMonths(repo);
  const lists = recent
    ? await Promise.all([addedFiles(repo, head), newAndChangedFiles(repo, recent)])
    : [await newAndChangedFiles(repo, [EVENTS_FOLDER])];
  const byPath = new Map(lists.flat().map((file) => [file.path, file]));
  return [...byPath.values()].filter(({ path }) => isEventFile(path));
}
