import { errorMessage, GitError } from '../core/errors.js';
import { hasHandoffFolder } from '../core/snapshot.js';
import { oneLine } from '../core/text.js';
import { manualInstructions } from '../install/advice.js';
import { readGitSetup } from '../install/git-setup.js';
import { planNodePath } from '../install/node-path.js';
import { planCallers, planEssentials, refuseEncryptedJournal } from '../install/plan.js';
import { isInNodeModules, manifestAtCaller } from '../install/prepare-script.js';
import { applySteps } from '../install/steps.js';
import { trackedFiles } from '../repo/git-index.js';
import type { Repository } from '../repo/repository.js';
import { isSwitchedOn } from '../repo/surroundings.js';
import { workingSnapshot } from '../repo/working-tree.js';

/** The team may have put a plain `install` into its `prepare` script. */
export function isInPrepareScript({ env }: Repository): boolean {
  return env.npm_lifecycle_event === 'prepare';
}

function isProductionInstall({ env }: Repository): boolean {
  return env.NODE_ENV === 'production' || isSwitchedOn(env.npm_config_production);
}

/**
 * A package manager also runs the script of a dependency, which may lie inside someone else's
 * repository. That repository does not track the package, or has no journal.
 */
async function isOwnProject(repo: Repository): Promise<boolean> {
  const manifest = manifestAtCaller(repo);
  if (isInNodeModules(manifest)) return false;
  try {
    const tracked = await trackedFiles(repo, [`:(literal)${manifest}`]);
    return tracked.length > 0 && (await hasHandoffFolder(await workingSnapshot(repo)));
  } catch (error) {
    // As in a container that has the files of a clone, and no git that can read them.
    if (error instanceof GitError) return false;
    throw error;
  }
}

/** Returns whether the hooks will run. */
async function setUpClone(repo: Repository): Promise<boolean> {
  await refuseEncryptedJournal(repo);
  const setup = await readGitSetup(repo, true);
  await applySteps([
    ...planEssentials(repo, setup),
    ...planNodePath(repo),
    ...planCallers(repo, setup, { remembersLocal: false }),
  ]);
  return manualInstructions(repo, setup).length === 0;
}

/**
 * The part of `install` that is this clone's own, for a `prepare` script. It changes no tracked
 * file, and never fails: a problem is returned as one line.
 */
export async function prepare(here: Repository): Promise<{ problem?: string }> {
  const repo = here.atTop();
  if (!repo.inGit || repo.isReadOnly || isProductionInstall(repo)) return {};
  try {
    if (!(await isOwnProject(repo)) || (await setUpClone(repo))) return {};
    return { problem: 'the hooks will not run in this clone; `git handoff doctor` says why' };
  } catch (error) {
    return { problem: `this clone was not set up: ${oneLine(errorMessage(error))}` };
  }
}
