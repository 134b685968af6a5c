import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE, HISTORY_FILE, isFragment } from '../core/layout.js';
import { isAncestor, mergeBases } from '../repo/commits.js';
import { tipsOf } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';

const TRUNK_ONLY_FILES: readonly string[] = [HANDOFF_FILE, HISTORY_FILE];

/** In trunk mode, a branch that changes a generated file conflicts with every other one, unless syncing is all that it does. */
export async function trunkFindings(
  repo: Repository,
  trunk: string,
  base: string,
  tip: string,
): Promise<Finding[]> {
  const [fork] = await mergeBases(repo, base, tip);
  if (!fork) return [];
  const changed = (await repo.git(['diff', '--name-only', '--no-renames', '-z', fork, tip, '--']))
    .split('\0')
    .filter(Boolean);
  const generated = changed.filter((path) => TRUNK_ONLY_FILES.includes(path));
  if (
    generated.length === 0 ||
    changed.every((path) => generated.includes(path) || isFragment(path))
  )
    return [];
  for (const trunkTip of await tipsOf(repo, trunk))
    if (await isAncestor(repo, tip, trunkTip)) return [];
  return generated.map((path) => ({
    rule: 'trunk',
    path,
    line: 1,
    message: `only ${trunk} may change this file; run \`git handoff sync --commit\` on this branch to take the change out`,
  }));
}
