// pre-commit writes its lines before git makes the commit. If that is aborted and the task is
// unticked again, the line tells of something that never happened, and is taken back.
import { intersect, subtract } from '../core/collections.js';
import { STATE_FILES } from '../core/hook-table.js';
import { HISTORY_FILE } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, rawLineText, withLines } from '../core/text.js';
import { linesOf, parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { stage } from '../repo/git-index.js';
import { rewriteLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';

/** The lines that pre-commit wrote for a commit that was not made. */
export function pendingLines(repo: Repository): string[] {
  const stored = linesOf(readPlainFile(repo.gitFolders.own, STATE_FILES.pending));
  // Version 0.1 began the file with a commit's id, and never emptied it.
  return stored.every(parseLine) ? stored : [];
}

export async function notePending(repo: Repository, lines: readonly string[]): Promise<void> {
  await replaceFile(repo.gitFolders.own, STATE_FILES.pending, withLines(undefined, lines), {
    durable: false,
  });
}

/** A commit that skipped pre-commit may have taken pending lines along. */
export async function forgetCommittedLines(repo: Repository): Promise<void> {
  const pending = pendingLines(repo);
  if (pending.length === 0) return;
  const committed = allLines(await readLog(treeSnapshot(repo, 'HEAD')));
  await notePending(repo, subtract(pending, committed));
}

/** Of `lines`, those that each history file of `snapshot` has and `head` lacks. */
async function uncommittedByFile(
  snapshot: Snapshot,
  head: Snapshot,
  lines: readonly string[],
): Promise<Map<string, string[]>> {
  const log = await readLog(snapshot);
  const uncommitted = subtract(allLines(log), allLines(await readLog(head)));
  let sought = intersect(lines, uncommitted);
  const byFile = new Map<string, string[]>();
  const newestFirst = [[HISTORY_FILE, log.main] as const, ...log.fragments].reverse();
  for (const [path, itsLines] of newestFirst) {
    const found = intersect(sought, itsLines);
    if (found.length > 0) byFile.set(path, found);
    sought = subtract(sought, found);
  }
  return byFile;
}

/** The file without the last copy of each line. It goes if that empties it and no commit has it. */
function withoutLines(
  bytes: Buffer | undefined,
  lines: readonly string[],
  isCommitted: boolean,
): Buffer | undefined {
  const kept = rawLinesOf(bytes);
  for (const line of lines) {
    const index = kept.findLastIndex((raw) => rawLineText(raw).trimEnd() === line);
    if (index >= 0) kept.splice(index, 1);
  }
  return kept.length > 0 || isCommitted ? joinRawLines(kept, lineEndingOf(bytes)) : undefined;
}

/** Takes lines of our own that were never committed out of the working tree and the index. */
export async function retractLines(
  repo: LockedRepository,
  { head, index, working }: Record<'head' | 'index' | 'working', Snapshot>,
  lines: readonly string[],
): Promise<void> {
  const isCommitted = async (path: string): Promise<boolean> =>
    (await head.read(path)) !== undefined;
  for (const [path, unwanted] of await uncommittedByFile(working, head, lines)) {
    await rewriteLines(repo, path, async (bytes) =>
      withoutLines(bytes, unwanted, await isCommitted(path)),
    );
  }
  const edits: FileEdits = new Map();
  for (const [path, unwanted] of await uncommittedByFile(index, head, lines)) {
    edits.set(path, withoutLines(await index.read(path), unwanted, await isCommitted(path)));
  }
  await stage(repo, edits);
  await notePending(repo, subtract(pendingLines(repo), lines));
}
