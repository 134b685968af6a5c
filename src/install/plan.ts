import { dirname, join } from 'node:path';
import type { Repository } from '../repo/repository.js';
import { planAttributesRemoval, planLocalAttributes } from './attributes.js';
import { rawTextOf } from './block-files.js';
import { hasBlock } from './blocks.js';
import { HOOKS } from '../core/hook-table.js';
import { GitConfig } from './git-config.js';
import { blockFor, planShimRemoval, planShims, slotOf } from './hook-files.js';
import { describeFolder, findHooksFolder, type HooksFolder } from './hooks-folder.js';
import { planHusky, planHuskyRemoval } from './husky.js';
import { planLefthook, planLefthookRemoval } from './lefthook.js';
import { planRuntime } from './runtime.js';
import type { Step } from './steps.js';

/** How git is set up here, as far as it decides where the hooks go. */
export interface GitSetup {
  config: GitConfig;
  folder: HooksFolder;
  /** No tracked file may change. */
  localOnly: boolean;
}

export async function readGitSetup(repo: Repository, localOnly = false): Promise<GitSetup> {
  const config = await GitConfig.open(repo);
  return {
    config,
    folder: await findHooksFolder(repo),
    localOnly: localOnly || config.isLocalOnly,
  };
}

function mayWriteHooks({ folder: { kind }, localOnly }: GitSetup): boolean {
  return kind === 'private' || (kind !== 'outside' && !localOnly);
}

/** The file that holds, or should hold, the call of a hook. */
export function callerOf({ folder: { kind, path } }: GitSetup, hook: string): string {
  return kind === 'husky' ? join(dirname(path), hook) : slotOf(path, hook);
}

/** What the user must add by hand, because the hooks folder is not ours to write and git has no other way to run a hook. */
export function manualInstructions(setup: GitSetup): string[] {
  const missing =
    mayWriteHooks(setup) || setup.config.runsConfigHooks
      ? []
      : HOOKS.filter((hook) => !hasBlock(rawTextOf(callerOf(setup, hook))));
  if (missing.length === 0) return [];
  const reason =
    setup.folder.kind === 'outside'
      ? 'is outside this repository, where nothing is ever written'
      : 'is tracked, and a --local install changes no tracked file';
  return [
    `The hooks will not run: core.hooksPath ${reason}.`,
    'Use git 2.54 or newer, or put these lines at the top of each file, after "#!/bin/sh", and make it executable:',
    ...missing.flatMap((hook) => [
      '',
      `${callerOf(setup, hook)}:`,
      blockFor('call', hook).trimEnd(),
    ]),
  ];
}

/** Everything that makes the hooks and drivers run in this clone. The runtime comes first, so that nothing points at a missing one. */
export function planHooksAndDrivers(repo: Repository, setup: GitSetup, pinNode: boolean): Step[] {
  const { config, folder, localOnly } = setup;
  const hooks = !mayWriteHooks(setup)
    ? []
    : folder.kind === 'husky'
      ? planHusky(repo, folder.path)
      : planShims(repo, folder);
  const lefthook =
    folder.kind === 'private' && !config.runsConfigHooks ? planLefthook(repo, folder.path) : [];
  return [
    ...planRuntime(repo, pinNode),
    ...config.plan(localOnly),
    ...planLocalAttributes(repo),
    ...hooks,
    ...lefthook,
  ];
}

/** The folders that may hold shims: the current one, and git's own in case a hook manager has replaced it since. */
export function shimFolders(repo: Repository, setup: GitSetup): string[] {
  const current = mayWriteHooks(setup) && setup.folder.kind !== 'husky' ? [setup.folder.path] : [];
  const own = describeFolder(repo, join(repo.gitFolders.common, 'hooks'));
  return [...new Set([...current, ...(own.kind === 'private' ? [own.path] : [])])];
}

export function planRemoval(repo: Repository, setup: GitSetup): Step[] {
  const huskyFolder =
    setup.folder.kind === 'husky' ? dirname(setup.folder.path) : join(repo.root, '.husky');
  const folders = shimFolders(repo, setup);
  return [
    ...folders.flatMap((folder) => planShimRemoval(repo, folder)),
    ...(setup.localOnly || folders.includes(huskyFolder)
      ? []
      : planHuskyRemoval(repo, huskyFolder)),
    ...planLefthookRemoval(repo),
    ...planAttributesRemoval(repo, setup.localOnly),
    ...setup.config.planRemoval(),
  ];
}
