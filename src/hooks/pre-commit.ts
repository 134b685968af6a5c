import { readFileSync } from 'node:fs';
import { GitError } from '../core/errors.js';
import { DONE, PASS_ON, STOP } from '../core/hook-table.js';
import { beforeCommit } from '../operations/before-commit.js';
import type { Repository } from '../repo/repository.js';
import { printVerdict } from '../terminal/findings.js';
import { note } from '../terminal/output.js';

export default async function preCommit(
  repo: Repository,
  [outlook]: readonly string[],
): Promise<number> {
  // The shell sends the index as a tree id, which git works out while Node is starting.
  const tree = readFileSync(0, 'latin1').trim();
  if (!tree) throw new GitError('git could not read the index, so the commit was not checked');
  const { errors, isComplete } = await beforeCommit(repo, tree, {
    looksEmpty: outlook === 'looks-empty',
  });
  if (errors.length === 0) return isComplete ? DONE : PASS_ON;
  printVerdict('stderr', { errors, warnings: [] });
  note('commit refused: mend the above, stage it with `git add`, and commit again');
  return STOP;
}
