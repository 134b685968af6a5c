import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../repo/repository.js';
import { worktreesOf } from '../repo/worktrees.js';
import type { GitSetup } from './git-setup.js';
import { findHooksFolder } from './hooks-folder.js';

export const HUSKY_GAP =
  'husky runs no hook in a new worktree until `npx husky` has run there; git 2.54 or newer closes that gap';

export function dependsOnHusky({ folder, config }: GitSetup): boolean {
  return folder.kind === 'husky' && !config.runsConfigHooks;
}

/** The worktrees in which git finds no hooks, because husky has not generated them there. */
export async function worktreesWithoutHusky(repo: Repository): Promise<string[]> {
  const checkouts = (await worktreesOf(repo)).flatMap((worktree) => worktree.repo ?? []);
  const roots: string[] = [];
  for (const checkout of checkouts) {
    const { kind, path } = await findHooksFolder(checkout);
    if (kind === 'husky' && !existsSync(join(path, 'pre-commit'))) roots.push(checkout.root);
  }
  return roots;
}
