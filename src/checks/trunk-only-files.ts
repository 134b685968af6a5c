import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE, HISTORY_FILE, isFragment } from '../core/layout.js';
import { isInAnyOf, mergeBases, pathsChangedBetween } from '../repo/commits.js';
import { tipsOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';

function isTrunkOnly(path: string): boolean {
  return path === HANDOFF_FILE || path === HISTORY_FILE;
}

async function isOnTrunk(repo: Repository, commit: string, trunk: string): Promise<boolean> {
  return isInAnyOf(repo, commit, await tipsOf(repo, trunk));
}

/** In trunk mode, a branch that changes a generated file conflicts with every other one, unless syncing is all that it does. */
export async function trunkFindings(
  repo: Repository,
  trunk: string,
  base: string,
  tip: string,
): Promise<Finding[]> {
  const [fork] = await mergeBases(repo, base, tip);
  const changed = fork ? await pathsChangedBetween(repo, fork, tip) : [];
  const generated = changed.filter(isTrunkOnly);
  const onlySyncs = changed.every((path) => isTrunkOnly(path) || isFragment(path));
  if (generated.length === 0 || onlySyncs || (await isOnTrunk(repo, tip, trunk))) return [];
  const message = `only ${trunk} may change this file`;
  const fix = 'run `git handoff sync --commit` on this branch to take the change out';
  return generated.map((path) => ({ rule: 'trunk', path, line: 1, message, fix }));
}
