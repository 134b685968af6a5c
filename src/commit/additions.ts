// What pre-commit adds to the commit. Everything is derived from the index, never from the working tree.
import { subtract } from '../core/collections.js';
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { sameBytes, textOf, withLf, withLines } from '../core/text.js';
import { allLines, readLog } from '../history/log.js';
import type { Journal } from '../journal/journal.js';
import { HAND_WRITTEN } from '../handoff-file/staleness.js';
import { type Coverage, coverageOf } from '../history-log/coverage.js';
import { isValid, readJournal } from '../store/read-journal.js';
import type { Occurrence } from '../history-log/occurrences.js';
import { isFresh } from '../render/freshness.js';
import { renderHandoff } from '../render/markdown.js';
import { indexSnapshot } from '../repo/git-index.js';
import { rebaseState } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { isIgnored, renderIsUntracked, workingSnapshot } from '../repo/working-tree.js';
import { notePending, pendingLines, retractLines } from '../history-log/pending-lines.js';
import { isHandWritten, rescueEdits, writeHandoff } from '../handoff-file/write.js';
import { appendToHistory, linesFor } from '../history-log/write.js';

export interface PendingCommit {
  head: Snapshot;
  index: Snapshot;
  working: Snapshot;
  /** The index's journal. */
  journal: Journal;
  /** Whether the commit adds events, which shows that they are not git-ignored. */
  addsEvents: boolean;
  occurrences: Occurrence[];
}

/** Paths to stage, with their content; undefined removes one. */
export type Staging = Map<string, Buffer | undefined>;

export async function renderForCommit(
  repo: Repository,
  { head, index, working, journal, addsEvents }: PendingCommit,
): Promise<Staging> {
  const staged = await index.read(HANDOFF_FILE);
  if (!journal.exists || !isValid(journal) || isFresh(textOf(staged), journal)) return new Map();
  if (!(staged && addsEvents) && (await renderIsUntracked(repo))) return new Map();
  const current = await working.read(HANDOFF_FILE);
  if (isHandWritten(staged) || (!staged && isHandWritten(current))) {
    repo.listener.note(`${HANDOFF_FILE}:1: ${HAND_WRITTEN}`);
    return new Map();
  }
  const text = renderHandoff(journal);
  if (!sameBytes(staged, current)) await rescueEdits(repo, staged);
  // A working copy that also shows the unstaged events is right as it is.
  const isOwnRender =
    withLf(current) !== withLf(await head.read(HANDOFF_FILE)) &&
    withLf(current) !== withLf(Buffer.from(text));
  const showsUnstagedEvents =
    isOwnRender && isFresh(textOf(current), await readJournal(repo, working));
  if (isHandWritten(current)) repo.listener.note(`${HANDOFF_FILE}:1: ${HAND_WRITTEN}`);
  else if (!showsUnstagedEvents) await writeHandoff(repo, text);
  return new Map([[HANDOFF_FILE, Buffer.from(text)]]);
}

async function coverageFor(
  repo: Repository,
  { head, index, working, occurrences }: PendingCommit,
): Promise<Coverage & { unstagedLines: string[] }> {
  if (occurrences.length === 0) return { unlogged: [], coveringLines: [], unstagedLines: [] };
  const stagedLines = allLines(await readLog(index));
  const unstagedLines = subtract(allLines(await readLog(working)), stagedLines);
  const lines = [...stagedLines, ...unstagedLines];
  // At a stop of a rebase, the line may be in a commit that is still to be replayed.
  const rebased = await readLog(treeSnapshot(repo, rebaseState(repo, 'orig-head')[0]));
  return {
    unstagedLines,
    ...(await coverageOf(repo, occurrences, {
      lines: [...lines, ...subtract(allLines(rebased), lines)],
      before: head,
      after: index,
    })),
  };
}

/** The lines that the commit's transitions need: new ones, and those that are written but not staged. */
export async function linesOwed(
  repo: Repository,
  commit: PendingCommit,
): Promise<{ fresh: string[]; unstaged: string[] }> {
  const { unlogged, coveringLines, unstagedLines } = await coverageFor(repo, commit);
  const [fresh, covering] = [
    await linesFor(unlogged, commit.journal.options),
    new Set(coveringLines),
  ];
  if (fresh.length > 0) await notePending(repo, [...pendingLines(repo), ...fresh]);
  return { fresh, unstaged: unstagedLines.filter((line) => covering.has(line)) };
}

/** The commit without the lines that an aborted one left and that this one has no transition for. */
export async function withoutAbandonedLines(
  repo: Repository,
  commit: PendingCommit,
): Promise<PendingCommit> {
  const pending = pendingLines(repo);
  const abandoned =
    pending.length > 0 ? subtract(pending, (await coverageFor(repo, commit)).coveringLines) : [];
  if (abandoned.length === 0) return commit;
  await retractLines(repo, commit, abandoned);
  return { ...commit, index: await indexSnapshot(repo), working: await workingSnapshot(repo) };
}

export async function logForCommit(repo: Repository, commit: PendingCommit): Promise<Staging> {
  const { fresh, unstaged } = await linesOwed(repo, commit);
  if (fresh.length + unstaged.length === 0) return new Map();
  const staged = await commit.index.read(HISTORY_FILE);
  // Where the working copy was deleted, it comes back whole and not as just the new lines.
  const working = (await commit.working.read(HISTORY_FILE)) ? commit.working : commit.index;
  await appendToHistory(repo, working, fresh);
  return !staged && (await isIgnored(repo, HISTORY_FILE))
    ? new Map()
    : new Map([[HISTORY_FILE, withLines(staged, [...unstaged, ...fresh])]]);
}
