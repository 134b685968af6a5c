import { groupBy } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { contextOf } from '../journal/event.js';
import { shallowCommits } from '../repo/commits.js';
import { configValues } from '../repo/config.js';
import { formerBranchNames } from '../repo/head.js';
import { commitOf, refuseBrokenRefs } from '../repo/refs.js';
import { remoteNames } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { worktreesOf } from '../repo/worktrees.js';
import { isSquashMerged } from './squashed.js';
import { defaultBranchesAmong } from './tips.js';
import type { JournalView } from './view.js';

async function refusePartialView(repo: Repository): Promise<void> {
  const cannotTell = 'cannot tell which branches are gone';
  if (shallowCommits(repo).size > 0)
    throw new Refusal(`a shallow clone ${cannotTell}; run this in a full clone`);
  await refuseBrokenRefs(repo);
  for (const remote of await remoteNames(repo)) {
    const refspecs = await configValues(repo, `remote.${remote}.fetch`);
    if (refspecs.some((refspec) => /refs\/(?:heads\/)?\*:/.test(refspec))) continue;
    throw new Refusal(
      `a single-branch clone ${cannotTell}; run \`git remote set-branches ${remote} '*'\` and fetch`,
    );
  }
}

/** Those of `contexts` that no branch or worktree has the name of, and those whose branch was squash-merged and has recorded nothing since. */
export async function goneContexts(
  repo: Repository,
  view: JournalView,
  contexts: readonly string[],
): Promise<string[]> {
  repo.refuseOutsideGit();
  await refusePartialView(repo);
  const head = await commitOf(repo, 'HEAD');
  const tipsByBranch = groupBy(view.tips, ({ branch }) => branch);
  const foreign = [...view.foreign.values()];
  const inUse = new Set([
    view.context,
    ...(await formerBranchNames(repo)),
    ...defaultBranchesAmong(view.tips, view.journal.options.trunk),
    ...(await worktreesOf(repo)).map(({ name }) => contextOf({ detached: true, worktree: name })),
    // These have events that are not merged here, whatever their branch is called now.
    ...foreign.flatMap(({ entry, branches }) => [entry.context, ...branches]),
  ]);
  const gone: string[] = [];
  for (const context of contexts.filter((each) => !inUse.has(each))) {
    const tips = tipsByBranch.get(context);
    if (!tips || (head && (await isSquashMerged(repo, head, tips)))) gone.push(context);
  }
  return gone;
}
