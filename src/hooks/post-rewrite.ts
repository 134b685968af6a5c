import { DONE } from '../core/hook-table.js';
import { afterRebase } from '../operations/after-merge.js';
import type { Repository } from '../repo/repository.js';

export default async function postRewrite(
  repo: Repository,
  [start = 'ORIG_HEAD']: readonly string[],
): Promise<number> {
  await afterRebase(repo, start);
  return DONE;
}
