import { DONE } from '../core/hook-table.js';
import { afterCommit } from '../operations/after-commit.js';
import type { Repository } from '../repo/repository.js';

/** `approval` is what hooks/pre-commit noted. */
export default async function postCommit(
  repo: Repository,
  [approval]: readonly string[],
): Promise<number> {
  await afterCommit(repo, {
    ofNamedPaths: approval === 'partial',
    hasUnwrittenRender: approval === 'unwritten',
  });
  return DONE;
}
