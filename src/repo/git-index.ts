// Reading and changing the index, and the one commit that the product ever makes.
import { copyFileSync, existsSync, linkSync, mkdtempSync, rmSync, unlink } from 'node:fs';
import { join, resolve } from 'node:path';
import { STATE_FILES } from '../core/hook-table.js';
import type { FileEdits } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { withLf } from '../core/text.js';
import type { Sides } from '../merge/events.js';
import { readPlainFile } from './files.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';
import { treeSnapshot } from './tree.js';

const SIDE_OF_STAGE: Record<string, keyof Sides<string>> = { 1: 'base', 2: 'ours', 3: 'theirs' };

/** Our files read the same with either, and `core.safecrlf` would refuse a new one for its LF. */
const ANY_LINE_ENDING = ['-c', 'core.safecrlf=false'];

/** The object ids of each conflicted path's three sides. */
export async function unmergedFiles(
  repo: Repository,
): Promise<Map<string, Partial<Sides<string>>>> {
  const listing = await repo.git(['ls-files', '--unmerged', '-z']);
  const files = new Map<string, Partial<Sides<string>>>();
  for (const [, oid, stage = '', path = ''] of listing.matchAll(/\d+ (\w+) (\d)\t([^\0]+)/g)) {
    files.set(path, { ...files.get(path), [SIDE_OF_STAGE[stage] ?? 'base']: oid });
  }
  return files;
}

export async function trackedFiles(repo: Repository, paths: readonly string[]): Promise<string[]> {
  return recordsOf(await repo.git(['ls-files', '-z', '--', ...paths]), '\0');
}

function indexFileOf(repo: Repository): string {
  return resolve(repo.root, repo.env.GIT_INDEX_FILE ?? join(repo.gitFolders.own, 'index'));
}

/** Freeing a large index takes a while, so this can run beside other work. */
export function forgetApprovedIndex(repo: Repository): Promise<void> {
  // With no link, or one that stays, post-commit looks at the commit for itself.
  return new Promise((done) =>
    unlink(join(repo.gitFolders.own, STATE_FILES.approvedIndex), () => done()),
  );
}

/** Git replaces the index with each change, so a link to it shows post-commit whether this very one was committed. */
export function noteApprovedIndex(repo: Repository): void {
  try {
    linkSync(indexFileOf(repo), join(repo.gitFolders.own, STATE_FILES.approvedIndex));
  } catch {
    // On a file system without links, post-commit looks at every commit for itself.
  }
}

/** The index, less its conflicted paths. It is read through a copy, because git holds the lock on the real one while it merges. */
export async function indexSnapshot(repo: Repository): Promise<Snapshot> {
  const index = indexFileOf(repo);
  const folder = mkdtempSync(join(repo.gitFolders.own, 'handoff-hooks-index-'));
  const env = { GIT_INDEX_FILE: join(folder, 'index') };
  try {
    if (existsSync(index)) copyFileSync(index, env.GIT_INDEX_FILE);
    const whole = await repo.tryGit(['write-tree'], { env });
    if (whole.code === 0) return treeSnapshot(repo, whole.stdout.trim());
    // If conflicts were not the cause, the second attempt fails with git's message.
    const input = [...(await unmergedFiles(repo)).keys()].join('\0');
    await repo.git(['update-index', '--force-remove', '-z', '--stdin'], { env, input });
    return treeSnapshot(repo, await repo.git(['write-tree'], { env }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The arguments that make `git update-index` give one path this content. */
async function stagingArguments(
  repo: Repository,
  path: string,
  content: Buffer | undefined,
): Promise<string[]> {
  // Removing the entry first also clears skip-worktree and assume-unchanged, under which git would ignore the file.
  const removal = ['--force-remove', path, '--no-force-remove'];
  if (!content) return removal;
  // Staging the working copy, where that is the same, records its stat data, without which plumbing sees it as modified.
  if (withLf(readPlainFile(repo.root, path)) === withLf(content)) return [...removal, path];
  const storing = [...ANY_LINE_ENDING, 'hash-object', '-w', '--stdin', '--path', path];
  const blob = await repo.git(storing, { input: content });
  return ['--cacheinfo', `100644,${blob},${repo.prefix}${path}`];
}

/** Puts exactly these bytes into the index, whatever the working copies hold. */
export async function stage(repo: Repository, files: Readonly<FileEdits>): Promise<void> {
  if (files.size === 0) return;
  const args = await Promise.all(
    [...files].map(([path, content]) => stagingArguments(repo, path, content)),
  );
  await repo.git([...ANY_LINE_ENDING, 'update-index', '--add', ...args.flat()]);
}

/** Before version 2.36, git goes on ignoring a file that a sparse checkout left out and that is now on the disk. */
export async function stopSkipping(repo: Repository, path: string): Promise<void> {
  // An index that is locked or read-only must not cost the line that has been written.
  if (repo.inGit) await repo.tryGit(['update-index', '--no-skip-worktree', '--', path]);
}

/** Stages every new, changed or removed file under `paths` that git does not ignore. */
export async function stageEverythingUnder(
  repo: Repository,
  paths: readonly string[],
): Promise<void> {
  const input = await repo.git([
    'ls-files',
    '-z',
    '--others',
    '--modified',
    '--exclude-standard',
    '--',
    ...paths,
  ]);
  if (input)
    await repo.git([...ANY_LINE_ENDING, 'update-index', '--add', '--remove', '-z', '--stdin'], {
      input,
    });
}

/** Gives the index `HEAD`'s version of those files under `paths` that the newest commit changed. */
export async function resetToLastCommit(repo: Repository, paths: readonly string[]): Promise<void> {
  const listing = ['diff-tree', '-r', '-z', '--root', '--name-only', '--no-commit-id', 'HEAD'];
  const changed = recordsOf(await repo.git([...listing, '--', ...paths]), '\0');
  if (changed.length > 0) await repo.git(['reset', '--quiet', 'HEAD', '--', ...changed]);
}

/** `git commit -- <path>` commits from a temporary index. */
export function isIndexTemporary(repo: Repository): boolean {
  return repo.env.GIT_INDEX_FILE?.includes('next-index') ?? false;
}

export async function hasStagedBesides(
  repo: Repository,
  paths: readonly string[],
): Promise<boolean> {
  const others = [':/', ...paths.map((path) => `:(exclude)${path}`)];
  return (await repo.askGit(['diff', '--cached', '--quiet', '--', ...others])) === undefined;
}

/** Commits just these paths, whatever else is staged, and returns the commit's short id. */
export async function commitPaths(
  repo: Repository,
  paths: readonly string[],
  message: string,
): Promise<string> {
  await repo.git([...ANY_LINE_ENDING, 'commit', '--quiet', '--message', message, '--', ...paths]);
  return repo.git(['rev-parse', '--short', 'HEAD']);
}
