// `--no-verify` and `rebase --continue` skip pre-commit, so they may commit an aborted commit's line whose tick is
// gone. A hook rewrites no commit, so the line is taken out of the working copy, once git's operation is over.
import { intersect } from '../core/collections.js';
import { STATE_FILES } from '../core/hook-table.js';
import { HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { addToNote, readNote, writeNote } from '../history-log/line-notes.js';
import { occurrencesSince } from '../history-log/occurrences.js';
import { unneededLines } from '../history-log/pending-lines.js';
import { retractFromWorkingTree } from '../history-log/retract.js';
import { linesAddedBetween } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { withWriteLock } from '../repo/lock.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { mayWrite } from './catch-up.js';

export async function noteMistakenLines(repo: Repository, lines: readonly string[]): Promise<void> {
  await addToNote(repo, STATE_FILES.mistaken, lines);
}

/** A later step or the working tree may have the tick after all, and an aborted rebase leaves its note behind. */
async function stillMistaken(
  repo: Repository,
  noted: readonly string[],
  start: string | undefined,
  working: Snapshot,
): Promise<string[]> {
  const before = treeSnapshot(repo, start);
  const committed = intersect(noted, await linesAddedBetween(before, treeSnapshot(repo, 'HEAD')));
  // With its commit, a transition would count as logged by the very line that is in question.
  const since = await occurrencesSince(repo, start, working);
  const occurrences = since.map(({ transition, parent }) => ({ transition, parent }));
  const lines = allLines(await readLog(working));
  return unneededLines(repo, committed, occurrences, { lines, before, after: working });
}

/** `revision` names the commit on top of which the operation has built. */
export async function retractMistakenLines(repo: Repository, revision: string): Promise<void> {
  const noted = readNote(repo, STATE_FILES.mistaken);
  if (noted.length === 0 || repo.isReadOnly) return;
  const start = await commitOf(repo, revision);
  const working = await workingSnapshot(repo);
  const mistaken = await stillMistaken(repo, noted, start, working);
  await writeNote(repo, STATE_FILES.mistaken, []);
  if (mistaken.length === 0) return;

  for (const line of mistaken)
    repo.listener.note(
      `an aborted commit's line was committed, and no transition needs it: ${line}`,
    );
  if (!(await mayWrite(repo, HISTORY_FILE)))
    return repo.listener.note('remove that from the history, and commit before you push');
  await withWriteLock(repo, (locked) =>
    retractFromWorkingTree(locked, working, treeSnapshot(repo, start), mistaken),
  );
  repo.listener.note(
    "that is now out of the working tree's history; commit it with `git handoff sync --commit` before you push",
  );
}
