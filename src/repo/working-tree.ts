import { join } from 'node:path';
import { mapInBatches } from '../core/collections.js';
import { EVENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER, isEventFile } from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { diskSnapshot } from './disk.js';
import { statOf } from './files.js';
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
  // A bare repository has no status, and nothing uncommitted.
  const status =
    (await repo.ask([
      'status',
      '--porcelain',
      '-z',
      '--untracked-files=all',
      '--no-renames',
      '--ignore-submodules',
      '--',
      ...paths,
    ])) ?? '';
  return status
    .split('\0')
    .filter(Boolean)
    .map((record) => record.slice(3));
}

export async function uncommittedEventFiles(repo: Repository): Promise<string[]> {
  return (await uncommittedFiles(repo, [EVENTS_FOLDER])).filter(isEventFile);
}

export async function isIgnored(repo: Repository, ...paths: string[]): Promise<boolean> {
  return repo.inGit && (await repo.ask(['check-ignore', '--', ...paths])) !== undefined;
}

/** Where new events, or HANDOFF.md itself, are git-ignored, no commit can be expected to hold a matching render. */
export function renderIsUntracked(repo: Repository): Promise<boolean> {
  return isIgnored(repo, HANDOFF_FILE, `${EVENTS_FOLDER}/0000-00/new.jsonl`);
}
