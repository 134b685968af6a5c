// What post-commit does about the lines of an aborted commit, where pre-commit was skipped or saw only a part.
import { intersect, subtract } from '../core/collections.js';
import { occurrencesBetween } from '../history-log/occurrences.js';
import {
  forgetPending,
  pendingLines,
  retractLines,
  unneededLines,
} from '../history-log/pending-lines.js';
import { allLines, readLog } from '../history/log.js';
import { indexSnapshot } from '../repo/git-index.js';
import { commitBeforeLast } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { noteMistakenLines } from './mistaken-lines.js';

export async function settlePendingLines(repo: Repository, ofNamedPaths: boolean): Promise<void> {
  const pending = pendingLines(repo);
  if (pending.length === 0) return;
  const parent = await commitBeforeLast(repo);
  const before = treeSnapshot(repo, parent);
  const head = treeSnapshot(repo, 'HEAD');
  const working = await workingSnapshot(repo);
  const occurrences = await occurrencesBetween(repo, parent, head, before);
  const lines = allLines(await readLog(working));
  const unfounded = await unneededLines(repo, pending, occurrences, { lines, before, after: head });
  const committed = allLines(await readLog(head));

  const added = subtract(committed, allLines(await readLog(before)));
  await noteMistakenLines(repo, intersect(unfounded, added));
  // A line is pending no longer once it or its transition is committed.
  await forgetPending(repo, [...subtract(pending, unfounded), ...intersect(unfounded, committed)]);

  // pre-commit has taken these out of the working copy, but not out of the real index.
  const retracted = subtract(pendingLines(repo), lines);
  if (!ofNamedPaths || retracted.length === 0) return;
  const index = await indexSnapshot(repo);
  await withWriteLock(repo, (locked) => retractLines(locked, { head, index, working }, retracted));
}
