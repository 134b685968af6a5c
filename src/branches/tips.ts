// Where the branches stand, and what each has changed since it parted from this one.
import { mapInChunks } from '../core/collections.js';
import { contextOf } from '../journal/event.js';
import { commitGraph, diffCommits, type FileChange, filesIn, mergeBases } from '../repo/commits.js';
import { currentPosition } from '../repo/head.js';
import { branchOfRef, listRefs } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import type { Worktree } from '../repo/worktrees.js';

export interface BranchTip {
  /** Without the remote's name, so that `origin/login` and `login` are one branch. */
  branch: string;
  commit: string;
  /** The full name. Undefined for a detached worktree. */
  ref?: string;
  /** Whether its remote names it as the default branch. */
  isRemoteDefault?: boolean;
}

export function contextOfWorktree({ name, branch }: Worktree): string {
  return branch ?? contextOf({ detached: true, worktree: name });
}

/** Every local and fetched branch, and every detached worktree. */
export async function branchTips(
  repo: Repository,
  worktrees: readonly Worktree[],
): Promise<{ head: string | undefined; tips: BranchTip[] }> {
  const [position, refs] = await Promise.all([currentPosition(repo), listRefs(repo)]);
  const originDefault = refs.find(({ name }) => name === 'refs/remotes/origin/HEAD')?.pointsTo;
  const tips: BranchTip[] = [];
  for (const { name, commit } of refs.filter(({ pointsTo }) => !pointsTo)) {
    const branch = branchOfRef(name) ?? name.replace(/^refs\/remotes\/[^/]+\//, '');
    tips.push({ branch, commit, ref: name, isRemoteDefault: name === originDefault });
  }
  for (const worktree of worktrees) {
    if (!worktree.branch && worktree.commit)
      tips.push({ branch: contextOfWorktree(worktree), commit: worktree.commit });
  }
  return { head: position?.commit ?? undefined, tips };
}

/** The trunk, else what `origin/HEAD` names, else main and master. */
export function defaultBranchesAmong(
  tips: readonly BranchTip[],
  trunk: string | undefined,
): string[] {
  const named = trunk ?? tips.find(({ isRemoteDefault }) => isRemoteDefault)?.branch;
  return named ? [named] : ['main', 'master'];
}

/** Where each unmerged commit's history meets `head`'s. One walk answers for thousands of branches. */
async function meetingPoints(
  repo: Repository,
  head: string | undefined,
  tips: readonly string[],
): Promise<Map<string, string[]>> {
  const points = new Map<string, string[]>();
  for (const [commit, parents] of await commitGraph(repo, tips, head ? [head] : [])) {
    const throughParents = new Set(parents.flatMap((parent) => points.get(parent) ?? [parent]));
    // Two are enough to tell that git must be asked which is the merge base.
    points.set(commit, [...throughParents].slice(0, 2));
  }
  return points;
}

/** For each of the commits that `head` lacks: the files under `path` that it has changed since the two parted. */
export async function changesOfBranches(
  repo: Repository,
  head: string | undefined,
  commits: readonly string[],
  path: string,
): Promise<Map<string, FileChange[]>> {
  const distinct = [...new Set(commits)];
  const points = await meetingPoints(repo, head, distinct);
  const forks = await mapInChunks(
    distinct.filter((commit) => points.has(commit)),
    4,
    async (commit) => {
      const met = points.get(commit) ?? [];
      const [base] = head && met.length > 1 ? await mergeBases(repo, head, commit) : met;
      return { commit, base };
    },
  );
  const related = forks.flatMap(({ commit, base }) => (base ? [{ commit, base }] : []));
  const changes = new Map(
    (await diffCommits(repo, related, path)).map(({ oid, files }) => [oid, files]),
  );
  for (const { commit } of forks.filter(({ base }) => !base))
    changes.set(commit, await filesIn(repo, commit, path));
  return changes;
}
