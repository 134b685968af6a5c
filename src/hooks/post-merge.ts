import { DONE } from '../core/hook-table.js';
import { afterMerge } from '../operations/after-merge.js';
import type { Repository } from '../repo/repository.js';

export default async function postMerge(
  repo: Repository,
  [squashFlag]: readonly string[],
): Promise<number> {
  await afterMerge(repo, { isSquash: squashFlag === '1' });
  return DONE;
}
