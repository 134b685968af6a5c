// Where a clone's past ends. A commit there only seems to add all its files.
import { join } from 'node:path';
import { STATE_FILES } from '../core/hook-table.js';
import { type Commit, readCommits, shallowCommits } from './commits.js';
import { writeAtomically } from './files.js';
import { recordsOf } from './git.js';
import { mayLackTrees } from './partial-clone.js';
import { WALK_REFLOG } from './refs.js';
import type { Repository } from './repository.js';

const REFLOG_ENTRIES = 1000;

const lastWithTrees = new WeakMap<Repository, Promise<string[]>>();

/** A clone without trees has those of the commits that it has checked out. Git would fetch each other one. */
async function findLastWithTrees(repo: Repository): Promise<string[]> {
  if (!repo.isInHook || !(await mayLackTrees(repo))) return [];
  const format = '--format=%H %P';
  const visited = [
    ...recordsOf(await repo.git(['log', '--no-show-signature', '-1', format, 'HEAD'])),
    ...recordsOf(await repo.git([...WALK_REFLOG, `-${REFLOG_ENTRIES}`, format, 'HEAD'])),
  ];
  const parentsByCommit = new Map<string, string[]>();
  for (const line of visited) {
    const [commit = '', ...parents] = line.trim().split(' ');
    parentsByCommit.set(commit, parents);
  }
  return [...parentsByCommit]
    .filter(([, parents]) => parents.some((parent) => !parentsByCommit.has(parent)))
    .map(([commit]) => commit);
}

/** Those of a shallow clone, and in a hook those of a clone without trees. */
export async function cutOffCommits(repo: Repository): Promise<Set<string>> {
  const search = lastWithTrees.get(repo) ?? findLastWithTrees(repo);
  lastWithTrees.set(repo, search);
  return new Set([...shallowCommits(repo), ...(await search)]);
}

/** Like `readCommits`, but a hook fetches no tree for it: git is told that the clone is shallow where its trees end. */
export async function readCommitsInSight(
  repo: Repository,
  options: readonly string[],
  revisions: readonly string[],
  paths: readonly string[],
): Promise<Commit[]> {
  const cutOff = await cutOffCommits(repo);
  const gitKnowsThem = cutOff.size === shallowCommits(repo).size;
  if (gitKnowsThem) return readCommits(repo, options, revisions, paths);
  const file = join(repo.gitFolders.own, STATE_FILES.cutOff);
  await writeAtomically(file, `${[...cutOff].join('\n')}\n`, { durable: false });
  return readCommits(repo, options, revisions, paths, { GIT_SHALLOW_FILE: file });
}
