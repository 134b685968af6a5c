import { Refusal } from '../core/errors.js';
import { contextOf } from '../journal/event.js';
import { shallowCommits } from '../repo/commits.js';
import { configValues } from '../repo/config.js';
import { branchOfRef, listRefs } from '../repo/refs.js';
import { remoteNames } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { worktreesOf } from '../repo/worktrees.js';

async function refusePartialView(repo: Repository, remotes: readonly string[]): Promise<void> {
  const cannotTell = 'cannot tell which branches are gone';
  if (shallowCommits(repo).size > 0)
    throw new Refusal(`a shallow clone ${cannotTell}; run this in a full clone`);
  for (const remote of remotes) {
    const refspecs = await configValues(repo, `remote.${remote}.fetch`);
    if (refspecs.some((refspec) => /refs\/(?:heads\/)?\*:/.test(refspec))) continue;
    throw new Refusal(
      `a single-branch clone ${cannotTell}; run \`git remote set-branches ${remote} '*'\` and fetch`,
    );
  }
}

/** The branch that a local or remote-tracking ref stands for. */
export function branchNamedBy(ref: string, remotes: readonly string[]): string | undefined {
  const prefix = remotes
    .map((remote) => `refs/remotes/${remote}/`)
    .find((each) => ref.startsWith(each));
  return prefix ? ref.slice(prefix.length) : branchOfRef(ref);
}

/** The contexts that a local branch, a remote-tracking branch or a worktree still has the name of. */
export async function livingContexts(
  repo: Repository,
  trunk: string | undefined,
): Promise<Set<string>> {
  const remotes = await remoteNames(repo);
  await refusePartialView(repo, remotes);
  const names = [trunk, ...(await listRefs(repo)).map((ref) => branchNamedBy(ref.name, remotes))];
  for (const { name, branch } of await worktreesOf(repo))
    names.push(branch, contextOf({ detached: true, worktree: name }));
  return new Set(names.filter((name) => name !== undefined));
}
