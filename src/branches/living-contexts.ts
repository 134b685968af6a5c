import { Refusal } from '../core/errors.js';
import { contextOf } from '../journal/event.js';
import { shallowCommits } from '../repo/commits.js';
import { branchOfRef } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { worktreesOf } from '../repo/worktrees.js';

async function refusePartialView(repo: Repository, remotes: readonly string[]): Promise<void> {
  const cannotTell = 'cannot tell which branches are gone';
  if (shallowCommits(repo).size > 0)
    throw new Refusal(`a shallow clone ${cannotTell}; run this in a full clone`);
  for (const remote of remotes) {
    const refspecs = (await repo.ask(['config', '--get-all', `remote.${remote}.fetch`])) ?? '';
    if (!/refs\/(?:heads\/)?\*:/.test(refspecs))
      throw new Refusal(
        `a single-branch clone ${cannotTell}; run \`git remote set-branches ${remote} '*'\` and fetch`,
      );
  }
}

/** The contexts that a local branch, a remote-tracking branch or a worktree still has the name of. */
export async function livingContexts(
  repo: Repository,
  trunk: string | undefined,
): Promise<Set<string>> {
  const remotes = (await repo.git(['remote'])).split('\n').filter(Boolean);
  await refusePartialView(repo, remotes);
  const refs = (
    await repo.git(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes'])
  ).split('\n');
  const prefixes = remotes.map((remote) => `refs/remotes/${remote}/`);
  return new Set([
    ...refs.flatMap(
      (ref) =>
        branchOfRef(ref) ??
        prefixes
          .filter((prefix) => ref.startsWith(prefix))
          .map((prefix) => ref.slice(prefix.length)),
    ),
    ...(await worktreesOf(repo)).flatMap(({ name, branch }) => [
      contextOf({ detached: true, worktree: name }),
      ...(branch ? [branch] : []),
    ]),
    ...(trunk ? [trunk] : []),
  ]);
}
