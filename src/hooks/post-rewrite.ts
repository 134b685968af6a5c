import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { DONE } from '../core/hook-table.js';
import { regenerate, reportIncoming, validate } from '../commit/catch-up.js';

/** Runs at the end of a rebase; `start` is the commit that was rebased. */
export default async function postRewrite(
  repo: Repository,
  [start = 'ORIG_HEAD']: readonly string[],
): Promise<number> {
  const rebased = treeSnapshot(repo, 'HEAD');
  const journal = await validate(repo, rebased);
  await reportIncoming(repo, treeSnapshot(repo, start), start, journal);
  await regenerate(repo, rebased, journal);
  return DONE;
}
