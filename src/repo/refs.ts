// Names of commits: revisions, branches and stashes.
import { UsageError } from '../core/errors.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';

const BRANCH_PREFIX = 'refs/heads/';

export interface Ref {
  /** Such as `refs/heads/main` or `refs/remotes/origin/main`. */
  name: string;
  commit: string;
  /** For a ref such as `origin/HEAD`, the one that it stands for. */
  pointsTo?: string | undefined;
}

export const WALK_REFLOG = ['log', '--walk-reflogs', '--no-show-signature'];

export function branchOfRef(ref: string | undefined): string | undefined {
  return ref?.startsWith(BRANCH_PREFIX) ? ref.slice(BRANCH_PREFIX.length) : undefined;
}

/** The id of the commit or tree that a revision names, or undefined. */
async function objectOf(
  repo: Repository,
  revision: string,
  type: 'commit' | 'tree',
): Promise<string | undefined> {
  if (/[\r\n]/.test(revision)) return undefined;
  return (await repo.objects.read(`${revision}^{${type}}`))?.oid;
}

export function commitOf(repo: Repository, revision: string): Promise<string | undefined> {
  return objectOf(repo, revision, 'commit');
}

/** The commit or tree that a user named. */
export async function requireRevision(
  repo: Repository,
  revision: string,
  type: 'commit' | 'tree' = 'commit',
): Promise<string> {
  repo.refuseOutsideGit();
  const oid = await objectOf(repo, revision, type);
  if (oid) return oid;
  throw new UsageError(
    `unknown revision "${revision}"; check the name, or fetch it (a shallow clone needs \`git fetch --unshallow\`)`,
  );
}

export async function parentsOf(repo: Repository, commit: string): Promise<string[]> {
  const text = (await repo.objects.read(commit))?.bytes?.toString('latin1') ?? '';
  const [header = ''] = text.split('\n\n', 1);
  return header.match(/(?<=^parent )\w+$/gm) ?? [];
}

/** By default, every local and remote-tracking branch. */
export async function listRefs(
  repo: Repository,
  patterns: readonly string[] = ['refs/heads', 'refs/remotes'],
): Promise<Ref[]> {
  const listing = ['for-each-ref', '--format=%(objectname) %(refname) %(symref)', ...patterns];
  // A damaged ref is left out, and only git's warning says so.
  const lines = recordsOf(await repo.git(listing, { passOn: /^.* refs\/.*/gm }));
  return lines.map((line) => {
    const [commit = '', name = '', pointsTo] = line.split(' ');
    return { name, commit, pointsTo: pointsTo || undefined };
  });
}

/** `listRefs` passes over a ref that is damaged, as by a crash, and its branch would then seem to be gone. */
export async function refuseBrokenRefs(repo: Repository): Promise<void> {
  await repo.askGit(['show-ref', '--quiet']);
}

/** The commits of the local branch of that name and of its remote-tracking branches. */
export async function tipsOf(repo: Repository, branch: string): Promise<string[]> {
  const refs = await listRefs(repo, [BRANCH_PREFIX + branch, `refs/remotes/*/${branch}`]);
  return refs.map(({ commit }) => commit);
}

/** The trunk, else what `origin/HEAD` names, else main and master. */
export async function defaultBranches(
  repo: Repository,
  trunk: string | undefined,
): Promise<string[]> {
  if (trunk) return [trunk];
  const ref = repo.inGit
    ? await repo.askGit(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'])
    : undefined;
  return ref ? [ref.slice('refs/remotes/origin/'.length)] : ['main', 'master'];
}

/** Newest first. */
export async function listStashes(repo: Repository): Promise<string[]> {
  if (!(await commitOf(repo, 'refs/stash'))) return [];
  return recordsOf(await repo.git(['rev-list', '--walk-reflogs', 'refs/stash', '--']));
}
