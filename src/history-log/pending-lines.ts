// pre-commit writes its lines before git makes the commit. If that is aborted and the task is
// unticked again, the line tells of something that never happened, and is taken back.
import { intersect, subtract } from '../core/collections.js';
import { STATE_FILES } from '../core/hook-table.js';
import type { Snapshot } from '../core/snapshot.js';
import { linesAddedBetween } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { isIndexTemporary } from '../repo/git-index.js';
import type { LockedRepository } from '../repo/lock.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { siblingGitFolders } from '../repo/worktrees.js';
import { coverageOf, type Evidence } from './coverage.js';
import { addToNote, readNote, writeNote } from './line-notes.js';
import { type Occurrence, occurrencesBetween } from './occurrences.js';
import { retractFromIndex, retractFromWorkingTree } from './retract.js';

const NOTES = [STATE_FILES.pending, STATE_FILES.outOfReach];

/** The lines that pre-commit wrote for a commit that was not made. */
export function pendingLines(repo: Repository): string[] {
  return repo.inGit ? NOTES.flatMap((name) => readNote(repo, name)) : [];
}

export async function addPending(repo: Repository, lines: readonly string[]): Promise<void> {
  await addToNote(repo, STATE_FILES.pending, lines);
}

export async function forgetPending(repo: Repository, lines: readonly string[]): Promise<void> {
  for (const name of NOTES) await writeNote(repo, name, subtract(readNote(repo, name), lines));
}

/** For the lines that the next commit takes: post-commit empties only the first of the two notes. */
export async function keepPendingUntilCommit(
  repo: Repository,
  lines: readonly string[],
): Promise<void> {
  await forgetPending(repo, lines);
  await addPending(repo, lines);
}

/** All worktrees share the stash, so a line that was left in one may turn up staged in another. */
export async function adoptPendingLines(
  repo: Repository,
  head: Snapshot,
  index: Snapshot,
): Promise<void> {
  const ofSiblings = siblingGitFolders(repo).flatMap((folder) =>
    NOTES.flatMap((name) => readNote(repo, name, folder)),
  );
  if (ofSiblings.length === 0) return;
  const staged = subtract(await linesAddedBetween(head, index), pendingLines(repo));
  await addPending(repo, intersect(staged, ofSiblings));
}

/** Those of our `own` lines that no occurrence needs: the tick is gone, or an agent has since logged it in its own words. */
export async function unneededLines(
  repo: Repository,
  own: readonly string[],
  occurrences: readonly Occurrence[],
  evidence: Evidence,
): Promise<string[]> {
  const withoutOwn = { ...evidence, lines: subtract(evidence.lines, own) };
  const unlogged = new Set((await coverageOf(repo, occurrences, withoutOwn)).unlogged);
  const inNeed = occurrences.filter(({ transition }) => unlogged.has(transition));
  return subtract(own, (await coverageOf(repo, inNeed, evidence)).coveringLines);
}

/** The pending lines that the working tree does not need, whether its changes are staged or not. */
export async function unneededWorkingLines(repo: Repository, working: Snapshot): Promise<string[]> {
  const pending = pendingLines(repo);
  if (pending.length === 0) return [];
  const head = treeSnapshot(repo, 'HEAD');
  const occurrences = await occurrencesBetween(repo, await commitOf(repo, 'HEAD'), working, head);
  const lines = allLines(await readLog(working));
  const evidence = { lines, before: head, after: working };
  const unneeded = await unneededLines(repo, pending, occurrences, evidence);
  // The note outlasts a commit that was made without the hooks.
  return intersect(unneeded, await linesAddedBetween(head, working));
}

/** Takes lines of our own that were never committed out of the working tree and the index. */
export async function retractLines(
  repo: LockedRepository,
  { head, index, working }: Record<'head' | 'index' | 'working', Snapshot>,
  lines: readonly string[],
): Promise<void> {
  const inWorking = await retractFromWorkingTree(repo, working, head, lines);
  await retractFromIndex(repo, index, head, lines);
  await forgetPending(repo, lines);

  // These may come back after post-commit has emptied the other note.
  const found = [...inWorking, ...allLines(await readLog(head))];
  const notFound = subtract(lines, found);
  const mayBeStashed = notFound.length > 0 && (await commitOf(repo, 'refs/stash')) ? notFound : [];
  const outOfReach = isIndexTemporary(repo) ? lines : mayBeStashed;
  await addToNote(repo, STATE_FILES.outOfReach, outOfReach);
}
