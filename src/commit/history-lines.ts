// The history lines that go into a commit.
import { subtract } from '../core/collections.js';
import { HISTORY_FILE } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import { withLines } from '../core/text.js';
import { coverageOf, type Evidence } from '../history-log/coverage.js';
import {
  addPending,
  keepPendingUntilCommit,
  pendingLines,
  retractLines,
  unneededLines,
} from '../history-log/pending-lines.js';
import { appendToHistory, linesFor, noteDoubts, withUnfoldedTwins } from '../history-log/write.js';
import { allLines, readLog } from '../history/log.js';
import { indexSnapshot } from '../repo/git-index.js';
import { rebaseState } from '../repo/head.js';
import type { AppendingRepository, LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { isIgnored, workingSnapshot } from '../repo/working-tree.js';
import type { PendingCommit } from './pending-commit.js';

async function evidenceFor(
  repo: Repository,
  { head, index, working }: PendingCommit,
): Promise<Evidence & { unstagedLines: string[] }> {
  const stagedLines = allLines(await readLog(index));
  const unstagedLines = subtract(allLines(await readLog(working)), stagedLines);
  const linesHere = [...stagedLines, ...unstagedLines];
  // At a stop of a rebase, the line may be in a commit that is still to be replayed.
  const [rebasedTip] = rebaseState(repo, 'orig-head');
  const linesToCome = subtract(allLines(await readLog(treeSnapshot(repo, rebasedTip))), linesHere);
  return { lines: [...linesHere, ...linesToCome], before: head, after: index, unstagedLines };
}

/** The lines that the commit's transitions need: new ones, and those that are written but not staged. */
export async function linesOwed(
  repo: AppendingRepository,
  commit: PendingCommit,
): Promise<{ fresh: string[]; unstaged: string[] }> {
  if (commit.occurrences.length === 0) return { fresh: [], unstaged: [] };
  const evidence = await evidenceFor(repo, commit);
  const coverage = await coverageOf(repo, commit.occurrences, evidence);
  const fresh = await linesFor(coverage.unlogged, commit.journal.options, repo.now);
  noteDoubts(repo, coverage);
  if (fresh.length > 0) await addPending(repo, fresh);
  const covering = new Set(coverage.coveringLines);
  return { fresh, unstaged: evidence.unstagedLines.filter((line) => covering.has(line)) };
}

/** The commit without the lines that an aborted one left and that this one does not need. */
export async function withoutAbandonedLines(
  repo: LockedRepository,
  commit: PendingCommit,
): Promise<PendingCommit> {
  const pending = pendingLines(repo);
  if (pending.length === 0) return commit;
  const evidence = await evidenceFor(repo, commit);
  const abandoned = await unneededLines(repo, pending, commit.occurrences, evidence);
  await keepPendingUntilCommit(repo, subtract(pending, abandoned));
  if (abandoned.length === 0) return commit;
  await retractLines(repo, commit, abandoned);
  return { ...commit, index: await indexSnapshot(repo), working: await workingSnapshot(repo) };
}

/** Appends the new lines to the working copy, and returns what to stage. */
export async function logForCommit(
  repo: AppendingRepository,
  commit: PendingCommit,
): Promise<FileEdits> {
  const { fresh, unstaged } = await linesOwed(repo, commit);
  if (fresh.length + unstaged.length === 0) return new Map();
  const staged = await commit.index.read(HISTORY_FILE);
  // Where the working copy was deleted, it comes back whole and not as just the new lines.
  const hasWorkingCopy = (await commit.working.read(HISTORY_FILE)) !== undefined;
  const added = await withUnfoldedTwins(commit.index, fresh, commit.journal.options);
  await appendToHistory(repo, hasWorkingCopy ? commit.working : commit.index, added);
  if (!staged && (await isIgnored(repo, HISTORY_FILE))) return new Map();
  return new Map([[HISTORY_FILE, withLines(staged, [...unstaged, ...added])]]);
}
