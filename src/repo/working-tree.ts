// The files on the disk, and what git makes of them.
import { join } from 'node:path';
import { mapInChunks } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { WATCHED_PATHS } from '../core/hook-table.js';
import { EVENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER, isInHandoffFolder } from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { ownConfigText } from './config.js';
import { diskSnapshot } from './disk.js';
import { isBeyondLink, statOf } from './files.js';
import { trackedFiles } from './git-index.js';
import { type GitOptions, recordsOf } from './git.js';
import { fetchMissing } from './partial-clone.js';
import type { Repository } from './repository.js';
import { readBlob, revisionSnapshot } from './tree.js';

/** For asking git what it would make of an event. */
export const NEW_EVENT_FILE = `${EVENTS_FOLDER}/0000-00/new.jsonl`;

/** The tracked files under `paths` that a sparse checkout leaves off the disk. */
async function filesLeftOut(
  repo: Repository,
  paths: readonly string[],
): Promise<{ path: string; oid: string }[]> {
  if (!repo.hasState('info/sparse-checkout')) return [];
  const listing = await repo.git(['ls-files', '--stage', '-t', '-z', '--', ...paths]);
  const skipped = [...listing.matchAll(/(?:^|\0)S 100\d+ (\w+) 0\t([^\0]+)/g)];
  const files = skipped.map(([, oid = '', path = '']) => ({ path, oid }));
  return files.filter(({ path }) => !statOf(join(repo.root, path)));
}

export function isBare(repo: Repository): boolean {
  if (!repo.inGit || repo.env.GIT_WORK_TREE || statOf(join(repo.root, HANDOFF_FOLDER)))
    return false;
  const isLinkedWorktree = repo.gitFolders.own !== repo.gitFolders.common;
  return !isLinkedWorktree && /^\s*bare\s*=\s*true/im.test(ownConfigText(repo));
}

/** Beside a bare repository, as in a folder that only holds its worktrees, git would never see a journal. */
export function refuseBareRepository(repo: Repository): void {
  if (isBare(repo))
    throw new Refusal('this repository is bare; run the command in one of its worktrees');
}

/** The working tree, including the tracked files that a sparse checkout leaves off the disk. */
export async function workingSnapshot(repo: Repository): Promise<Snapshot> {
  refuseBareRepository(repo);
  const disk = diskSnapshot(repo.root);
  const leftOut = await filesLeftOut(repo, [...WATCHED_PATHS, 'package.json']);
  if (leftOut.length === 0) return disk;
  await fetchMissing(
    repo,
    leftOut.map(({ oid }) => oid),
  );
  const files = await mapInChunks(
    leftOut,
    1024,
    async ({ path, oid }) => [path, await readBlob(repo, oid, path)] as const,
  );
  return overlay(disk, new Map(files));
}

/** The named revision, or else the working tree. */
export function snapshotAt(repo: Repository, revision: string | undefined): Promise<Snapshot> {
  return revision === undefined ? workingSnapshot(repo) : revisionSnapshot(repo, revision);
}

/** A file that is not on the disk cannot be changed there. `consequence` says what was therefore not done. */
export async function refuseSparseJournal(repo: Repository, consequence: string): Promise<void> {
  if ((await filesLeftOut(repo, [HANDOFF_FOLDER])).length === 0) return;
  throw new Refusal(
    `this sparse checkout leaves ${HANDOFF_FOLDER}/ out, so ${consequence}; run \`git sparse-checkout add ${HANDOFF_FOLDER}\` first`,
  );
}

export interface UncommittedFile {
  path: string;
  /** `HEAD` lacks it. */
  isNew: boolean;
  isIgnored: boolean;
}

async function statusOf(
  repo: Repository,
  flags: readonly string[],
  paths: readonly string[],
  options?: GitOptions,
): Promise<UncommittedFile[]> {
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules',
  ];
  const records = recordsOf(await repo.git([...status, ...flags, '--', ...paths], options), '\0');
  return records.map((record) => ({
    path: repo.fromTop(record.slice('XY '.length)),
    isNew: /^[A?!]/.test(record),
    isIgnored: record.startsWith('!'),
  }));
}

/** The files under `paths` that differ from `HEAD`, staged or not, and the untracked ones. */
export async function uncommittedFiles(
  repo: Repository,
  paths: readonly string[],
): Promise<string[]> {
  return (await statusOf(repo, [], paths)).map(({ path }) => path);
}

/** The uncommitted files other than the journal's own. */
export function uncommittedWork(repo: Repository): Promise<string[]> {
  return uncommittedFiles(repo, ['.', `:(exclude)${HANDOFF_FOLDER}`, `:(exclude)${HANDOFF_FILE}`]);
}

/** Like `uncommittedFiles`, with the files that git ignores. */
export function newAndChangedFiles(
  repo: Repository,
  folders: readonly string[],
  options?: GitOptions,
): Promise<UncommittedFile[]> {
  return statusOf(repo, ['--ignored'], folders, options);
}

/** Those of our paths that git ignores and does not track. A bare repository ignores nothing. */
export async function ignoredAmong(repo: Repository, paths: readonly string[]): Promise<string[]> {
  if (!repo.inGit || repo.root === repo.gitFolders.own) return [];
  const question = ['check-ignore', '--no-index', '-z', '--stdin'];
  const matching = recordsOf(await repo.askGit(question, { input: paths.join('\0') }), '\0');
  if (matching.length === 0) return [];
  const tracked = new Set(
    await trackedFiles(repo, [
      HANDOFF_FOLDER,
      ...matching.filter((path) => !isInHandoffFolder(path)),
    ]),
  );
  return matching.filter((path) => !tracked.has(path));
}

export async function isIgnored(repo: Repository, ...paths: string[]): Promise<boolean> {
  // Git refuses to judge a path beyond a symbolic link, and tracks nothing there either.
  if (paths.some((path) => isBeyondLink(repo.root, path))) return true;
  return (await ignoredAmong(repo, paths)).length > 0;
}

/** Where new events, or HANDOFF.md itself, are git-ignored, no commit can be expected to hold a matching render. */
export function renderIsUntracked(repo: Repository): Promise<boolean> {
  return isIgnored(repo, HANDOFF_FILE, NEW_EVENT_FILE);
}
