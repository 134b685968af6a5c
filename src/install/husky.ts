import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Repository } from '../repo/repository.js';
import { worktreesOf } from '../repo/worktrees.js';
import { planBlock, planBlockRemoval } from './block-files.js';
import { HOOKS } from '../core/hook-table.js';
import { blockFor } from './hook-files.js';
import type { Step } from './steps.js';

export const HUSKY_GAP =
  'husky runs no hook in a new worktree until `npx husky` has run there; git 2.54 or newer closes that gap';

/** At the top of each file, where no `exit` of the user's can come first. */
export function planHusky(repo: Repository, generatedFolder: string): Step[] {
  const folder = dirname(generatedFolder);
  return HOOKS.flatMap((hook) =>
    planBlock(
      `the call in ${relative(repo.root, join(folder, hook))}`,
      join(folder, hook),
      blockFor('call', hook),
      'top',
    ),
  );
}

export function planHuskyRemoval(repo: Repository, folder: string): Step[] {
  return HOOKS.flatMap((hook) =>
    planBlockRemoval(`the call in ${relative(repo.root, join(folder, hook))}`, join(folder, hook)),
  );
}

/** The worktrees in which git finds no hooks, because husky has not generated them there. */
export async function worktreesWithoutHusky(
  repo: Repository,
  generatedFolder: string,
): Promise<string[]> {
  const folder = relative(repo.root, generatedFolder);
  return (await worktreesOf(repo))
    .flatMap((worktree) => worktree.repo?.root ?? [])
    .filter((root) => !existsSync(join(root, folder, 'pre-commit')));
}
