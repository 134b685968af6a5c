import { DONE } from '../core/hook-table.js';
import { afterCommit } from '../operations/after-commit.js';
import type { Repository } from '../repo/repository.js';

/** `approval` is what pre-commit noted: `partial` after `git commit -- <path>`. */
export default async function postCommit(
  repo: Repository,
  [approval]: readonly string[],
): Promise<number> {
  await afterCommit(repo, { ofNamedPaths: approval === 'partial' });
  return DONE;
}
