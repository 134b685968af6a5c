import { occurrencesBetween, occurrencesIn } from '../history-log/occurrences.js';
import { indexSnapshot } from '../repo/git-index.js';
import { isOffTrunk, requireCommit } from '../repo/head.js';
import { isPartialClone } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
import { type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { DONE } from '../core/hook-table.js';
import { logMissed, regenerate, reportIncoming, validate } from '../commit/catch-up.js';

export default async function postMerge(
  repo: Repository,
  [squashFlag]: readonly string[],
): Promise<number> {
  const isSquash = squashFlag === '1';
  const [head, start] = await Promise.all([
    requireCommit(repo, 'HEAD'),
    requireCommit(repo, isSquash ? 'HEAD' : 'ORIG_HEAD'),
  ]);
  // Git names each merged commit in a variable, and only a fast-forward ends on one of them.
  const isFastForward = !isSquash && `GITHEAD_${head}` in process.env;
  const memo: TreeMemo = new Map();
  const [before, merged] = [
    treeSnapshot(repo, start, memo),
    isSquash ? await indexSnapshot(repo) : treeSnapshot(repo, head, memo),
  ];
  const journal = await validate(repo, merged);
  await reportIncoming(repo, before, start, journal);

  const { trunk } = journal.options;
  if (trunk && (isFastForward || (await isOffTrunk(repo, trunk)))) return DONE;
  await regenerate(repo, merged, journal);
  if (isFastForward) return DONE;
  // A partial clone lacks the files of the commits in between, so there only the outcome counts.
  const occurrences =
    isSquash || isPartialClone(repo)
      ? await occurrencesBetween(repo, start, merged)
      : await occurrencesIn(repo, [head, `^${start}`]);
  await logMissed(repo, before, occurrences, journal);
  return DONE;
}
