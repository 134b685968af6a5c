// Where this worktree stands, and which operation git has under way in it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { GitPosition } from '../journal/event.js';
import { isInAnyOf, mergeBases } from './commits.js';
import { configKeys, ownConfigText, remotesIn } from './config.js';
import { readPlainFile } from './files.js';
import { recordsOf } from './git.js';
import { worktreeName } from './locate.js';
import { branchOfRef, commitOf, listRefs, tipsOf, WALK_REFLOG } from './refs.js';
import type { Repository } from './repository.js';

interface Head {
  /** Undefined before the first commit. */
  commit: string | undefined;
  /** Undefined if `HEAD` is detached. */
  branch: string | undefined;
}

/** In `pick 1a2b3c4 …` or `merge -C 1a2b3c4 …`, or at the start of the line. */
const COMMIT_OF_STEP = /^(?:[a-z]+ (?:-[Cc] )?)?([0-9a-f]{4,})\b/;

export function isRebasing(repo: Repository): boolean {
  return repo.hasState('rebase-merge') || repo.hasState('rebase-apply');
}

/** Whether a rebase, or a pick or revert of several commits, is under way. `--abort` would throw away a commit made now. */
export function isReplaying(repo: Repository): boolean {
  return isRebasing(repo) || repo.hasState('sequencer');
}

/** Whether a merge, pick or revert waits for its commit. Its `--abort` fails if a file that it has staged is changed again. */
export async function isMerging(repo: Repository): Promise<boolean> {
  return repo.hasState('MERGE_MSG') && !isRebasing(repo) && isStopped(repo);
}

/** Whether a merge, pick, revert, `am` or step of a rebase is waiting to be concluded. */
export async function isStopped(repo: Repository): Promise<boolean> {
  if (repo.hasState('MERGE_HEAD') || repo.hasState('rebase-apply/applying')) return true;
  // With reftable these are no files, so git is asked. A finished rebase may leave its ref behind.
  const refs = ['CHERRY_PICK_HEAD', 'REVERT_HEAD'];
  if (isRebasing(repo)) refs.push('REBASE_HEAD');
  const commits = await Promise.all(refs.map((ref) => commitOf(repo, ref)));
  return commits.some((commit) => commit !== undefined);
}

/** One of the files in which a rebase keeps its state, whichever of git's two kinds of rebase it is. */
export function rebaseState(repo: Repository, name: string): string[] {
  return [...repo.state(`rebase-merge/${name}`), ...repo.state(`rebase-apply/${name}`)];
}

/** The commits that the rebase under way has replayed, skipped or dropped. The backup has the steps that a user deleted. */
export async function commitsToReplay(repo: Repository): Promise<string[]> {
  const steps = ['git-rebase-todo.backup', 'done', 'rewritten'].flatMap((name) =>
    rebaseState(repo, name),
  );
  const ids = steps.flatMap((step) => COMMIT_OF_STEP.exec(step)?.[1] ?? []);
  const commits = await Promise.all(ids.map((id) => commitOf(repo, id)));
  return commits.filter((commit) => commit !== undefined);
}

/** The revisions that name the autostash, if there is one. */
export function autostashes(repo: Repository): string[] {
  return ['MERGE_AUTOSTASH', ...rebaseState(repo, 'autostash')];
}

/** The commit that the newest one was made on top of or, after an amend, in place of. */
export async function commitBeforeLast(repo: Repository): Promise<string | undefined> {
  const action = await repo.git([...WALK_REFLOG, '-1', '--format=%gs', 'HEAD']);
  return commitOf(repo, action.startsWith('commit (amend)') ? 'HEAD@{1}' : 'HEAD^');
}

/** The usual case, a branch with a loose ref, needs no process. */
function headFromFiles(repo: Repository): Head | undefined {
  const ref = repo.state('HEAD')[0]?.replace('ref: ', '') ?? '';
  const branch = branchOfRef(ref);
  if (!branch) return undefined;
  const commit = readPlainFile(repo.gitFolders.common, ref)?.toString().trimEnd() ?? '';
  return /^[0-9a-f]{40,}$/.test(commit) ? { commit, branch } : undefined;
}

async function headFromGit(repo: Repository): Promise<Head> {
  const [commit, ref] = await Promise.all([
    commitOf(repo, 'HEAD'),
    repo.askGit(['symbolic-ref', '--quiet', 'HEAD']),
  ]);
  return { commit, branch: branchOfRef(ref) };
}

/** Where work happens now. During a rebase that is the branch being rebased. Undefined outside git. */
export async function currentPosition(repo: Repository): Promise<GitPosition | undefined> {
  if (!repo.inGit) return undefined;
  const head = headFromFiles(repo) ?? (await headFromGit(repo));
  const branch = head.branch ?? branchOfRef(rebaseState(repo, 'head-name')[0]);
  const position: GitPosition = branch ? { branch } : { detached: true };
  if (head.commit) position.commit = head.commit;
  return { ...position, worktree: worktreeName(repo.gitFolders) };
}

/** With reftable no file shows it, so there git is asked. */
async function mayHaveStash(repo: Repository): Promise<boolean> {
  const has = (path: string): boolean => existsSync(join(repo.gitFolders.common, path));
  return has('reftable')
    ? (await commitOf(repo, 'refs/stash')) !== undefined
    : has('logs/refs/stash');
}

/** Whether another clone may be recording at this same branch and commit, or a stash or a commit still to be replayed may hold what was. */
export async function isPositionShared(repo: Repository): Promise<boolean> {
  if (!repo.inGit) return false;
  if (isReplaying(repo) || (await mayHaveStash(repo))) return true;
  // Starting git would add a fifth to the time of `add`, so the two usual cases are read from the file.
  const config = ownConfigText(repo);
  if (!/remote|include/i.test(config)) return false;
  if (remotesIn(config).length > 0) return true;
  return (await configKeys(repo, '^remote\\..*\\.url$')).length > 0;
}

/** In trunk mode, the generated files are left alone everywhere but on the trunk. */
export async function isOffTrunk(repo: Repository, trunk: string | undefined): Promise<boolean> {
  if (trunk === undefined || !repo.inGit) return false;
  return (await currentPosition(repo))?.branch !== trunk;
}

/** The commits of a branch on the remotes. */
async function publishedTipsOf(repo: Repository, branch: string): Promise<string[]> {
  return (await listRefs(repo, [`refs/remotes/*/${branch}`])).map(({ commit }) => commit);
}

/** Whether the branch that is checked out has been pushed with this commit in it. */
async function wasPushedWithBranch(repo: Repository, commit: string): Promise<boolean> {
  const branch = (await currentPosition(repo))?.branch;
  return branch ? isInAnyOf(repo, commit, await publishedTipsOf(repo, branch)) : false;
}

/**
 * The newest commit that `HEAD` shares with the trunk, or `HEAD` where the trunk is unknown. A commit that was made on
 * the local trunk and pushed with this branch instead is the branch's, as it is to the host.
 */
export async function forkPoint(repo: Repository, trunk: string): Promise<string> {
  const [head, tips] = await Promise.all([commitOf(repo, 'HEAD'), tipsOf(repo, trunk)]);
  if (!head || tips.length === 0) return 'HEAD';
  const [fork = 'HEAD'] = await mergeBases(repo, head, ...tips);
  if (new Set(tips).size === 1 || !(await wasPushedWithBranch(repo, fork))) return fork;
  const published = await publishedTipsOf(repo, trunk);
  const [forkOnHost = fork] = await mergeBases(repo, head, ...published);
  return forkOnHost;
}

/** The branches that this worktree has switched away from, or renamed, since an instant in microseconds. */
export async function branchesLeftSince(repo: Repository, instant: number): Promise<Set<string>> {
  if (!(await commitOf(repo, 'HEAD'))) return new Set();
  const reflog = await repo.git([
    ...WALK_REFLOG,
    '--max-count=1000',
    '--date=unix',
    '--format=%gd %gs',
    'HEAD',
  ]);
  const moves = [
    ...reflog.matchAll(
      /^HEAD@\{(\d+)\} (?:checkout: moving from |Branch: renamed refs\/heads\/)(\S+)/gm,
    ),
  ];
  // The reflog has whole seconds.
  const recent = moves.filter(([, seconds]) => (Number(seconds) + 1) * 1e6 > instant);
  return new Set(recent.map(([, , branch = '']) => branch));
}

/** What moves `HEAD` without making a commit, as the reflog words it. */
const MOVES = /^(?:checkout:|reset:|Branch:|clone:|$)|: Fast-forward$|\((?:start|finish|abort)\):/;

/** Whether a commit has been made in this worktree since `HEAD` was at `commit`. Without a reflog, one is assumed. */
export async function hasCommittedSince(
  repo: Repository,
  commit: string | undefined,
): Promise<boolean> {
  const reflog = await repo.git([...WALK_REFLOG, '--max-count=200', '--format=%H %gs', 'HEAD']);
  const entries = recordsOf(reflog);
  if (entries.length === 0) return true;
  const end = entries.findIndex((entry) => entry.startsWith(`${commit} `));
  const actions = entries
    .slice(0, end < 0 ? undefined : end)
    .map((entry) => entry.replace(/^\w+ /, ''));
  return actions.some((action) => !MOVES.test(action));
}

/** What the branch that is checked out was called before `git branch -m`. */
export async function formerBranchNames(repo: Repository): Promise<string[]> {
  const { branch, commit } = (await currentPosition(repo)) ?? {};
  if (!branch || !commit) return [];
  const reflog = await repo.git([...WALK_REFLOG, '--format=%gs', `refs/heads/${branch}`, '--']);
  return [...reflog.matchAll(/^Branch: renamed refs\/heads\/(\S+)/gm)].map(([, name = '']) => name);
}
