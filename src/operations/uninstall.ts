import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { CACHE_FOLDER } from '../cache/cache.js';
import { HOOKS, SERVED_FILE_PREFIX, STATE_FILES } from '../core/hook-table.js';
import { planAgentRemoval } from '../install/agents/plan.js';
import { AGENT_SETUPS, agentSetupsNamed } from '../install/agents/table.js';
import { readGitSetup } from '../install/git-setup.js';
import { planWorkflowRemoval } from '../install/github/plan.js';
import { planLefthookConfigRemoval } from '../install/lefthook-config.js';
import { standsInForLfs } from '../install/lfs.js';
import { planRemoval } from '../install/plan.js';
import { planPrepareScriptRemoval } from '../install/prepare-script.js';
import { runtimeFolder } from '../install/runtime.js';
import { applySteps, describeSteps, type Step } from '../install/steps.js';
import { restoreLfsHooks } from '../repo/config.js';
import { isLfsInUse } from '../repo/lfs.js';
import type { Repository } from '../repo/repository.js';
import { SAVED_FOLDER } from '../repo/saved-copies.js';
import { linkedGitFolders } from '../repo/worktrees.js';

export interface UninstallOptions {
  /** Only take our part out of these coding agents' files. */
  for?: string[];
}

export interface UninstallResult {
  removed: string[];
  /** The folder with saved copies of hand edits and displaced hooks, which stays. */
  savedCopies?: string;
}

function removeRuntimeAndState(repo: Repository): void {
  const servedFiles = HOOKS.map((hook) => SERVED_FILE_PREFIX + hook);
  const names = [CACHE_FOLDER, ...Object.values(STATE_FILES), ...servedFiles];
  const gitFolders = [repo.gitFolders.common, ...linkedGitFolders(repo)];
  const state = gitFolders.flatMap((folder) => names.map((name) => join(folder, name)));
  for (const path of [runtimeFolder(repo), ...state])
    rmSync(path, { recursive: true, force: true });
}

async function planTrackedRemoval(repo: Repository): Promise<Step[]> {
  return [
    ...(await planAgentRemoval(repo, AGENT_SETUPS)),
    ...(await planPrepareScriptRemoval(repo)),
    ...(await planLefthookConfigRemoval(repo)),
    ...planWorkflowRemoval(repo),
  ];
}

async function uninstallAgents(
  repo: Repository,
  names: readonly string[],
): Promise<UninstallResult> {
  const steps = await planAgentRemoval(repo, agentSetupsNamed(names));
  await applySteps(steps);
  return { removed: describeSteps(steps) };
}

/** Puts the hooks, git config, attributes and agents' settings back as they were. The journal stays. */
export async function uninstall(
  here: Repository,
  options: UninstallOptions = {},
): Promise<UninstallResult> {
  const repo = here.atTop();
  repo.refuseIfReadOnly();
  if (options.for) return uninstallAgents(repo, options.for);
  const setup = await readGitSetup(repo);
  const usesLfs = await isLfsInUse(repo);
  const steps = planRemoval(repo, setup, usesLfs);
  if (!setup.localOnly) steps.push(...(await planTrackedRemoval(repo)));
  const lfsNeedsHooks = usesLfs && standsInForLfs(setup);
  await applySteps(steps);
  if (lfsNeedsHooks) await restoreLfsHooks(repo);
  const removed = describeSteps(steps);
  if (existsSync(runtimeFolder(repo))) removed.push('the runtime and its caches');
  removeRuntimeAndState(repo);
  const saved = join(repo.gitFolders.common, SAVED_FOLDER);
  return { removed, savedCopies: existsSync(saved) ? relative(repo.root, saved) : undefined };
}
