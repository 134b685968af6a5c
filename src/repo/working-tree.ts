import { join } from 'node:path';
import { mapInBatches } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { EVENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER, isEventFile } from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { diskSnapshot } from './disk.js';
import { isBeyondLink, statOf } from './files.js';
import { fetchMissing } from './partial-clone.js';
import type { Repository } from './repository.js';
import { readBlob, revisionSnapshot } from './tree.js';

function isSparse(repo: Repository): boolean {
  return repo.hasState('info/sparse-checkout');
}

/** The working tree, including the tracked files that a sparse checkout leaves off the disk. */
export async function workingSnapshot(repo: Repository): Promise<Snapshot> {
  if (!isSparse(repo)) return diskSnapshot(repo.root);
  const listing = await repo.git([
    'ls-files',
    '-stz',
    '--',
    HANDOFF_FOLDER,
    HANDOFF_FILE,
    '.handoffrc.*',
    'package.json',
    'openspec',
  ]);
  const leftOut = [...listing.matchAll(/(?:^|\0)S 100\d+ (\w+) 0\t([^\0]+)/g)].filter(
    ([, , path = '']) => !statOf(join(repo.root, path)),
  );
  await fetchMissing(
    repo,
    leftOut.map(([, oid = '']) => oid),
  );
  return overlay(
    diskSnapshot(repo.root),
    new Map(
      await mapInBatches(
        leftOut,
        1024,
        async ([, oid = '', path = '']) => [path, await readBlob(repo, oid, path)] as const,
      ),
    ),
  );
}

/** The named revision, or else the working tree. */
export function snapshotAt(repo: Repository, revision: string | undefined): Promise<Snapshot> {
  return revision === undefined ? workingSnapshot(repo) : revisionSnapshot(repo, revision);
}

/** The files under `paths` that differ from `HEAD`, staged or not, and the untracked ones. */
export async function uncommittedFiles(
  repo: Repository,
  paths: readonly string[],
): Promise<string[]> {
  const status = await repo.git([
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules',
    '--',
    ...paths,
  ]);
  return status
    .split('\0')
    .filter(Boolean)
    .map((record) => record.slice(3));
}

export async function uncommittedEventFiles(repo: Repository): Promise<string[]> {
  // A bare repository has no such folder, and no status.
  if (!statOf(join(repo.root, EVENTS_FOLDER))) return [];
  return (await uncommittedFiles(repo, [EVENTS_FOLDER])).filter(isEventFile);
}

/** Those of the paths that git ignores and does not track. A bare repository ignores nothing. */
export async function ignoredAmong(repo: Repository, paths: readonly string[]): Promise<string[]> {
  if (!repo.inGit || repo.root === repo.gitFolders.own) return [];
  const matching = await repo.ask(['check-ignore', '--no-index', '-z', '--stdin'], {
    input: paths.join('\0'),
  });
  if (!matching) return [];
  const tracked = new Set(
    (await repo.git(['ls-files', '-z', '--', HANDOFF_FOLDER, HANDOFF_FILE])).split('\0'),
  );
  return matching.split('\0').filter((path) => path !== '' && !tracked.has(path));
}

export async function isIgnored(repo: Repository, ...paths: string[]): Promise<boolean> {
  // Git refuses to judge a path beyond a symbolic link, and tracks nothing there either.
  if (paths.some((path) => isBeyondLink(repo.root, path))) return true;
  return (await ignoredAmong(repo, paths)).length > 0;
}

/** Refuses to go on where a sparse checkout has journal files that are not on the disk, and so cannot be changed there. */
export async function refuseSparseJournal(repo: Repository, consequence: string): Promise<void> {
  if (!isSparse(repo)) return;
  if (!/(?:^|\0)S /.test(await repo.git(['ls-files', '-tz', '--', HANDOFF_FOLDER]))) return;
  throw new Refusal(
    `this sparse checkout leaves ${HANDOFF_FOLDER}/ out, so ${consequence}; run \`git sparse-checkout add ${HANDOFF_FOLDER}\` first`,
  );
}

/** Where new events, or HANDOFF.md itself, are git-ignored, no commit can be expected to hold a matching render. */
export function renderIsUntracked(repo: Repository): Promise<boolean> {
  return isIgnored(repo, HANDOFF_FILE, `${EVENTS_FOLDER}/0000-00/new.jsonl`);
}
