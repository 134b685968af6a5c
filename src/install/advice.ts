// What `install` and `doctor` tell the user, where no step can help.
import { join } from 'node:path';
import { encryptionFindings } from '../checks/encryption.js';
import { describeFinding } from '../core/findings.js';
import { HANDS_ON, HOOKS } from '../core/hook-table.js';
import { journalsBelowTop } from '../repo/config.js';
import { adviceOnIgnoredEvents, ignoredEventFiles } from '../repo/left-behind.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { rawTextOf } from './block-files.js';
import { hasBlock } from './blocks.js';
import { type GitSetup, mayWriteTo } from './git-setup.js';
import { scriptsFolderOf } from './hooks-folder.js';
import { dependsOnHusky, HUSKY_GAP } from './husky.js';
import { shimText } from './shim.js';

export const HOOK_FILES_OFF =
  'core.hooksPath is empty, /dev/null or no folder in this worktree, so git runs no hook file; `git config --show-origin core.hooksPath` shows who set it';

/** A global hooks folder often hands on to the repository's own hook files. */
function handsOnToShim(repo: Repository, text: string, hook: string): boolean {
  const ownFile = join(repo.gitFolders.common, 'hooks', hook);
  const handsOn = new RegExp(HANDS_ON, 'i');
  return text.split('\n').some((line) => handsOn.test(line)) && hasBlock(rawTextOf(ownFile));
}

/** What the user must do by hand, because the hooks folder is not ours to write and git has no other way to run a hook. */
export function manualInstructions(repo: Repository, setup: GitSetup): string[] {
  const { folder, config } = setup;
  if (mayWriteTo(folder, setup) || config.runsConfigHooks) return [];
  if (folder.kind === 'off') return [`The hooks will not run: ${HOOK_FILES_OFF}.`];
  const fileOf = (hook: string): string => join(scriptsFolderOf(folder), hook);
  const missing = HOOKS.filter((hook) => {
    const text = rawTextOf(fileOf(hook));
    return !hasBlock(text) && !handsOnToShim(repo, text, hook);
  });
  if (missing.length === 0) return [];
  const reason =
    folder.kind === 'outside'
      ? 'is outside this repository, where nothing is ever written'
      : 'is tracked, and a --local install changes no tracked file';
  return [
    `The hooks will not run: core.hooksPath ${reason}.`,
    'Use git 2.54 or newer, or put these lines at the top of each file, after "#!/bin/sh", and make it executable:',
    ...missing.flatMap((hook) => ['', `${fileOf(hook)}:`, shimText({ hook, role: 'call' })]),
  ];
}

/** What the hooks do not cover, although they run here. */
export async function gapsInCover(repo: Repository, setup: GitSetup): Promise<string[]> {
  const gaps = (await journalsBelowTop(repo)).map(
    (folder) =>
      `${folder} is another journal; hooks and merge drivers serve only the one at the top`,
  );
  const ofIgnored = await adviceOnIgnoredEvents(repo, await ignoredEventFiles(repo));
  if (ofIgnored) gaps.push(ofIgnored);
  gaps.push(...(await encryptionFindings(await workingSnapshot(repo))).map(describeFinding));
  if (dependsOnHusky(setup)) gaps.push(HUSKY_GAP);
  if (setup.folder.kind === 'off' && setup.config.runsConfigHooks) gaps.push(HOOK_FILES_OFF);
  return gaps;
}
