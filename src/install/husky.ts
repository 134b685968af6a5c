import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HOOKS, type HookName } from '../core/hook-table.js';
import type { Repository } from '../repo/repository.js';
import { worktreesOf } from '../repo/worktrees.js';
import { rawTextOf } from './block-files.js';
import type { GitSetup } from './git-setup.js';
import { findHooksFolder, type HooksFolder } from './hooks-folder.js';

/** Such as `. "$(dirname "$0")/h"`. */
const SOURCES_HUSKY = /^\. .*\/h"/m;

export const HUSKY_GAP =
  'husky runs no hook in a new worktree until `npx husky` has run there; git 2.54 or newer closes that gap';

export function dependsOnHusky({ folder, config }: GitSetup): boolean {
  return folder.kind === 'husky' && !config.runsConfigHooks;
}

/** husky 8 points git at the team's own files. */
export function isFolderOfHusky8({ kind, path }: HooksFolder): boolean {
  return kind === 'tracked' && existsSync(join(path, '_', 'husky.sh'));
}

/** The hooks whose generated file another tool has replaced or removed, so that husky no longer runs them. */
export function hooksTakenFromHusky(generatedFolder: string): HookName[] {
  if (!existsSync(join(generatedFolder, 'h'))) return [];
  return HOOKS.filter((hook) => !SOURCES_HUSKY.test(rawTextOf(join(generatedFolder, hook))));
}

/** The worktrees in which git finds no hooks, because husky has not generated them there. */
export async function worktreesWithoutHusky(repo: Repository): Promise<string[]> {
  const checkouts = (await worktreesOf(repo)).flatMap((worktree) => worktree.repo ?? []);
  const roots: string[] = [];
  for (const checkout of checkouts) {
    const { kind, path } = await findHooksFolder(checkout);
    if (kind === 'husky' && !existsSync(join(path, 'h'))) roots.push(checkout.root);
  }
  return roots;
}
