import {
  logMissed,
  nameMissed,
  readAndWarn,
  regenerateIfStale,
  reportIncoming,
  rescueAutostashedEdits,
} from '../commit/catch-up.js';
import { lookAfterDropped } from '../commit/dropped-records.js';
import { retractMistakenLines } from '../commit/mistaken-lines.js';
import { occurrencesBetween, occurrencesIn } from '../history-log/occurrences.js';
import { nameReopened } from '../repair/archived-closers.js';
import { nameReverted } from '../repair/reverted-closers.js';
import { indexSnapshot } from '../repo/git-index.js';
import { isOffTrunk, rebaseState } from '../repo/head.js';
import { isPartialClone } from '../repo/partial-clone.js';
import { requireRevision } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { type TreeMemo, treeSnapshot } from '../repo/tree.js';

/** The work of post-merge. A squash makes no commit, so its result is the index. */
export async function afterMerge(
  repo: Repository,
  { isSquash }: { isSquash: boolean },
): Promise<void> {
  const [head, start] = await Promise.all([
    requireRevision(repo, 'HEAD'),
    requireRevision(repo, isSquash ? 'HEAD' : 'ORIG_HEAD'),
  ]);
  // Git names each merged commit in a variable, and only a fast-forward ends on one of them.
  const isFastForward = !isSquash && `GITHEAD_${head}` in repo.env;
  const memo: TreeMemo = new Map();
  const before = treeSnapshot(repo, start, memo);
  const merged = isSquash ? await indexSnapshot(repo) : treeSnapshot(repo, head, memo);
  const journal = await readAndWarn(repo, merged);
  await reportIncoming(repo, start, { before, after: merged }, journal);
  await nameReopened(repo, merged, journal);
  await nameReverted(repo, start, merged);
  await rescueAutostashedEdits(repo, merged);

  const { trunk } = journal.options;
  if (trunk && (isFastForward || (await isOffTrunk(repo, trunk)))) return;
  await regenerateIfStale(repo, merged, journal);
  // A partial clone lacks the files of the commits in between, so there too only the outcome counts.
  const onlyOutcomeCounts = isSquash || isPartialClone(repo);
  const occurrences = onlyOutcomeCounts
    ? await occurrencesBetween(repo, start, merged)
    : await occurrencesIn(repo, [head, `^${start}`]);
  // A fast-forward leaves the working tree clean, so that the next pull is not stopped.
  if (isFastForward) await nameMissed(repo, start, occurrences, journal);
  else await logMissed(repo, before, occurrences, journal);
}

/** The work of post-rewrite. `start` is the commit that was rebased. */
export async function afterRebase(repo: Repository, start: string): Promise<void> {
  const memo: TreeMemo = new Map();
  const before = treeSnapshot(repo, start, memo);
  const after = treeSnapshot(repo, 'HEAD', memo);
  const journal = await readAndWarn(repo, after);
  await reportIncoming(repo, start, { before, after }, journal);
  await nameReopened(repo, after, journal);
  await nameReverted(repo, start, after);
  await rescueAutostashedEdits(repo, after);
  await regenerateIfStale(repo, after, journal);
  await lookAfterDropped(repo, start, { before, after });

  // `rebase --continue` commits what was staged at a stop, and runs no pre-commit.
  const [onto] = rebaseState(repo, 'onto');
  if (!onto) return;
  await retractMistakenLines(repo, onto);
  if (journal.options.trunk) return;
  const occurrences = await occurrencesBetween(repo, onto, after, treeSnapshot(repo, onto, memo));
  await nameMissed(repo, onto, occurrences, journal);
}
