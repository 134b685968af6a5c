import type { GitPosition } from '../journal/event.js';
import { readPlainFile } from './files.js';
import { worktreeName } from './locate.js';
import type { Repository } from './repository.js';
import { unknownRevision } from './tree.js';

const BRANCH_PREFIX = 'refs/heads/';

export function branchOfRef(ref: string | undefined): string | undefined {
  return ref?.startsWith(BRANCH_PREFIX) ? ref.slice(BRANCH_PREFIX.length) : undefined;
}

export function isRebasing(repo: Repository): boolean {
  return repo.hasState('rebase-merge') || repo.hasState('rebase-apply');
}

/** Whether a merge, pick, revert or step of a rebase is waiting to be concluded. */
export async function isStopped(repo: Repository): Promise<boolean> {
  if (repo.hasState('MERGE_HEAD') || repo.hasState('rebase-apply/applying')) return true;
  // With reftable these are no files, so git is asked. A finished rebase may leave its ref behind.
  const refs = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', ...(isRebasing(repo) ? ['REBASE_HEAD'] : [])];
  const commits = await Promise.all(refs.map((ref) => commitOf(repo, ref)));
  return commits.some((commit) => commit !== undefined);
}

/** One of the files in which a rebase keeps its state, whichever of git's two kinds of rebase it is. */
export function rebaseState(repo: Repository, name: string): string[] {
  return [...repo.state(`rebase-merge/${name}`), ...repo.state(`rebase-apply/${name}`)];
}

/** The revisions that name the autostash, if there is one. */
export function autostashes(repo: Repository): string[] {
  return ['MERGE_AUTOSTASH', ...rebaseState(repo, 'autostash')];
}

/** The commit that a revision names, or undefined. */
export async function commitOf(repo: Repository, revision: string): Promise<string | undefined> {
  return /[\r\n]/.test(revision)
    ? undefined
    : (await repo.objects.read(`${revision}^{commit}`))?.oid;
}

/** The commit that a user named. */
export async function requireCommit(repo: Repository, revision: string): Promise<string> {
  const commit = repo.gitFolders && (await commitOf(repo, revision));
  if (!commit) throw unknownRevision(revision);
  return commit;
}

type Head = [commit: string | undefined, ref: string | undefined];

/** The usual case, a branch with a loose ref, needs no process. */
function headFromFiles(repo: Repository): Head | undefined {
  const ref = repo.state('HEAD')[0]?.replace('ref: ', '');
  const commit = ref?.startsWith(BRANCH_PREFIX)
    ? readPlainFile(repo.gitFolders.common, ref)?.toString().trimEnd()
    : undefined;
  return /^[0-9a-f]{40,}$/.test(commit ?? '') ? [commit, ref] : undefined;
}

async function headFromGit(repo: Repository): Promise<Head> {
  return Promise.all([commitOf(repo, 'HEAD'), repo.ask(['symbolic-ref', '--quiet', 'HEAD'])]);
}

/** Where work happens now. During a rebase that is the branch being rebased. Undefined outside git. */
export async function currentPosition(repo: Repository): Promise<GitPosition | undefined> {
  if (!repo.inGit) return undefined;
  const [commit, ref] = headFromFiles(repo) ?? (await headFromGit(repo));
  const branch = branchOfRef(ref) ?? branchOfRef(rebaseState(repo, 'head-name')[0]);
  return {
    ...(branch ? { branch } : { detached: true }),
    ...(commit && { commit }),
    worktree: worktreeName(repo.gitFolders),
  };
}

/** In trunk mode, the generated files are left alone everywhere but on the trunk. */
export async function isOffTrunk(repo: Repository, trunk: string | undefined): Promise<boolean> {
  return trunk !== undefined && repo.inGit && (await currentPosition(repo))?.branch !== trunk;
}

/** The local branch of that name and its remote-tracking branches, as commits. */
export async function tipsOf(repo: Repository, branch: string): Promise<string[]> {
  return (
    await repo.git([
      'for-each-ref',
      '--format=%(objectname)',
      BRANCH_PREFIX + branch,
      `refs/remotes/*/${branch}`,
    ])
  )
    .split('\n')
    .filter(Boolean);
}

/** The newest commit that `HEAD` shares with the trunk, or `HEAD` where the trunk is unknown. */
export async function forkPoint(repo: Repository, trunk: string): Promise<string> {
  const [head, tips] = await Promise.all([commitOf(repo, 'HEAD'), tipsOf(repo, trunk)]);
  if (!head || tips.length === 0) return 'HEAD';
  return (await repo.ask(['merge-base', head, ...tips])) ?? 'HEAD';
}

/** The trunk, else what `origin/HEAD` names, else main and master. */
export async function defaultBranches(
  repo: Repository,
  trunk: string | undefined,
): Promise<string[]> {
  const named =
    trunk ??
    (await repo.ask(['symbolic-ref', '-q', 'refs/remotes/origin/HEAD']))?.slice(
      'refs/remotes/origin/'.length,
    );
  return named ? [named] : ['main', 'master'];
}

/** Whether another clone may well be recording at this same branch and commit. */
export async function isPositionShared(
  repo: Repository,
  position: GitPosition | undefined,
  trunk: string | undefined,
): Promise<boolean> {
  if (!position) return false;
  const settings = await repo.ask([
    'config',
    '--name-only',
    '--get-regexp',
    '^(remote\\..*\\.url|branch\\..*\\.merge)$',
  ]);
  const keys = settings?.split('\n') ?? [];
  if (!keys.some((key) => key.startsWith('remote.'))) return false;
  const { branch } = position;
  // Every clone's detached HEAD has the same name.
  if (!branch || keys.includes(`branch.${branch}.merge`)) return true;
  return (await defaultBranches(repo, trunk)).includes(branch);
}
