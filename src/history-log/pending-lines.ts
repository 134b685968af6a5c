// pre-commit writes its lines before git makes the commit. If that is aborted and the task is
// unticked again, the line tells of something that never happened, and is taken back.
import { intersect, subtract } from '../core/collections.js';
import { STATE_FILES } from '../core/hook-table.js';
import { HISTORY_FILE } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, rawLineText, withLines } from '../core/text.js';
import { linesAddedBetween } from '../history/growth.js';
import { linesOf, parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { isIndexTemporary, stage } from '../repo/git-index.js';
import { rewriteLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { siblingGitFolders } from '../repo/worktrees.js';
import { coverageOf, type Evidence } from './coverage.js';
import { type Occurrence, occurrencesBetween } from './occurrences.js';

const NOTES = [STATE_FILES.pending, STATE_FILES.outOfReach];

function readNote(repo: Repository, name: string, gitFolder = repo.gitFolders.own): string[] {
  const stored = linesOf(readPlainFile(gitFolder, name));
  // Version 0.1 began the file with a commit's id, and never emptied it.
  return stored.every(parseLine) ? stored : [];
}

async function writeNote(repo: Repository, name: string, lines: readonly string[]): Promise<void> {
  if (lines.length === 0 && readNote(repo, name).length === 0) return;
  await replaceFile(repo.gitFolders.own, name, withLines(undefined, lines), { durable: false });
}

/** The lines that pre-commit wrote for a commit that was not made. */
export function pendingLines(repo: Repository): string[] {
  return repo.inGit ? NOTES.flatMap((name) => readNote(repo, name)) : [];
}

export async function addPending(repo: Repository, lines: readonly string[]): Promise<void> {
  await writeNote(repo, STATE_FILES.pending, [...readNote(repo, STATE_FILES.pending), ...lines]);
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

/** The pending lines that no occurrence needs: its tick is gone, or an agent has since logged it in its own words. */
export async function unneededLines(
  repo: Repository,
  occurrences: readonly Occurrence[],
  evidence: Evidence,
): Promise<string[]> {
  const pending = pendingLines(repo);
  if (pending.length === 0) return [];
  const withoutPending = { ...evidence, lines: subtract(evidence.lines, pending) };
  const unlogged = new Set((await coverageOf(repo, occurrences, withoutPending)).unlogged);
  const inNeed = occurrences.filter(({ transition }) => unlogged.has(transition));
  return subtract(pending, (await coverageOf(repo, inNeed, evidence)).coveringLines);
}

/** The same for the working tree, whether its changes are staged or not. */
export async function unneededWorkingLines(repo: Repository, working: Snapshot): Promise<string[]> {
  if (pendingLines(repo).length === 0) return [];
  const head = treeSnapshot(repo, 'HEAD');
  const occurrences = await occurrencesBetween(repo, await commitOf(repo, 'HEAD'), working, head);
  const lines = allLines(await readLog(working));
  const unneeded = await unneededLines(repo, occurrences, { lines, before: head, after: working });
  // The note outlasts a commit that was made without the hooks.
  return intersect(unneeded, await linesAddedBetween(head, working));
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
  const inWorking = await uncommittedByFile(working, head, lines);
  for (const [path, unwanted] of inWorking) {
    await rewriteLines(repo, path, async (bytes) =>
      withoutLines(bytes, unwanted, await isCommitted(path)),
    );
  }
  const edits: FileEdits = new Map();
  for (const [path, unwanted] of await uncommittedByFile(index, head, lines)) {
    edits.set(path, withoutLines(await index.read(path), unwanted, await isCommitted(path)));
  }
  await stage(repo, edits);
  await forgetPending(repo, lines);

  // These may come back after post-commit has emptied the other note.
  const found = [...inWorking.values(), allLines(await readLog(head))].flat();
  const notFound = subtract(lines, found);
  const mayBeStashed = notFound.length > 0 && (await commitOf(repo, 'refs/stash')) ? notFound : [];
  const outOfReach = isIndexTemporary(repo) ? lines : mayBeStashed;
  await writeNote(repo, STATE_FILES.outOfReach, [
    ...readNote(repo, STATE_FILES.outOfReach),
    ...outOfReach,
  ]);
}
