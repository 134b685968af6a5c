import { readGitSetup } from '../install/git-setup.js';
import { planCallers } from '../install/plan.js';
import { applySteps } from '../install/steps.js';
import type { Repository } from '../repo/repository.js';

/**
 * For a worktree that lacks our untracked `lefthook-local.yml`, being new or cleaned. lefthook would
 * write the whole clone's hooks without our call from there, or has done so. Changes no tracked file.
 */
export async function rejoinLefthook(repo: Repository): Promise<void> {
  if (repo.isReadOnly) return;
  const setup = await readGitSetup(repo, true);
  await applySteps(planCallers(repo, setup, { remembersLocal: false }));
}
