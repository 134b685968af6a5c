// Which steps make the hooks and drivers run in this clone, and which undo that.
import { join } from 'node:path';
import { encryptionFindings } from '../checks/encryption.js';
import { Refusal } from '../core/errors.js';
import { describeFinding } from '../core/findings.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { planShims } from './add-shims.js';
import { planAttributesRemoval, planLocalAttributes } from './attributes.js';
import { type GitSetup, mayWriteTo } from './git-setup.js';
import { describeFolder, type HooksFolder, scriptsFolderOf } from './hooks-folder.js';
import { hooksTakenFromHusky } from './husky.js';
import { planLefthook, planLefthookRemoval } from './lefthook.js';
import { planShimRemoval } from './remove-shims.js';
import { planRuntime } from './runtime.js';
import type { Step } from './steps.js';

/** Git ignores what husky generates, so even a --local install may write there. */
function generatedFolderOf({ path }: HooksFolder): HooksFolder {
  return { path, kind: 'private' };
}

/** With the install, git would store as plain text a journal that the team encrypts. */
export async function refuseEncryptedJournal(repo: Repository): Promise<void> {
  const [finding] = await encryptionFindings(await workingSnapshot(repo));
  if (finding) throw new Refusal(describeFinding(finding));
}

/** No hook or driver works without these, so to `doctor` each is a problem. */
export function planEssentials(repo: Repository, { config }: GitSetup): Step[] {
  return [...planRuntime(repo), ...config.planDrivers(), ...planLocalAttributes(repo)];
}

/** The ways by which git and the user get to the runtime. A hook may well run while one of them is missing. */
export function planCallers(
  repo: Repository,
  setup: GitSetup,
  { remembersLocal = true } = {},
): Step[] {
  const { config, folder, localOnly } = setup;
  const steps = [...config.planAlias(), ...config.planHooks()];
  if (localOnly && remembersLocal) steps.push(...config.planLocalOnly());
  if (mayWriteTo(folder, setup)) steps.push(...planShims(repo, setup));
  if (folder.kind === 'husky') {
    const generated = { ...setup, folder: generatedFolderOf(folder) };
    steps.push(...planShims(repo, generated, hooksTakenFromHusky(folder.path)));
  }
  return [...steps, ...planLefthook(repo, setup)];
}

/** The folders that may hold shims: the current one, and the usual ones in case core.hooksPath has changed since. */
function shimFolders(repo: Repository, setup: GitSetup): string[] {
  const usual = [
    join(repo.gitFolders.common, 'hooks'),
    join(repo.root, '.husky'),
    join(repo.root, '.husky', '_'),
  ];
  const folders = [setup.folder, ...usual.map((path) => describeFolder(repo, path))];
  const generated = folders.filter(({ kind }) => kind === 'husky').map(generatedFolderOf);
  const writable = [...folders, ...generated].filter((folder) => mayWriteTo(folder, setup));
  return [...new Set(writable.map(scriptsFolderOf))];
}

export function planRemoval(repo: Repository, setup: GitSetup, usesLfs: boolean): Step[] {
  return [
    ...shimFolders(repo, setup).flatMap((folder) => planShimRemoval(repo, folder, usesLfs)),
    ...planLefthookRemoval(repo),
    ...planAttributesRemoval(repo, setup.localOnly),
    ...setup.config.planRemoval(),
  ];
}
