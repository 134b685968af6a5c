// pre-commit writes its lines before git makes the commit. If that is aborted and the work undone, they tell of something that never happened.
import { subtract } from '../core/collections.js';
import { HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, rawLineText, withLines } from '../core/text.js';
import { linesOf, parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { stage } from '../repo/git-index.js';
import { treeSnapshot } from '../repo/tree.js';
import type { Repository } from '../repo/repository.js';

/** In the worktree's git directory. post-commit empties it once a commit has taken the lines. */
export const PENDING_LINES = 'handoff-hooks-pending';

/** The lines that pre-commit wrote for a commit that was not made. */
export function pendingLines(repo: Repository): string[] {
  const stored = linesOf(readPlainFile(repo.gitFolders.own, PENDING_LINES));
  // Version 0.1 began the file with a commit's id, and never emptied it.
  return stored.every(parseLine) ? stored : [];
}

export async function notePending(repo: Repository, lines: readonly string[]): Promise<void> {
  await replaceFile(repo.gitFolders.own, PENDING_LINES, withLines(undefined, lines), {
    durable: false,
  });
}

/** A commit that skipped pre-commit may have taken pending lines along. */
export async function forgetCommittedLines(repo: Repository): Promise<void> {
  const pending = pendingLines(repo);
  if (pending.length === 0) return;
  await notePending(repo, subtract(pending, allLines(await readLog(treeSnapshot(repo, 'HEAD')))));
}

/** The history files of `snapshot` without those of `lines` that `head` lacks. One that held nothing else goes. */
async function filesWithout(
  snapshot: Snapshot,
  head: Snapshot,
  lines: readonly string[],
): Promise<Map<string, Buffer | undefined>> {
  const files = new Map<string, Buffer | undefined>();
  const log = await readLog(snapshot);
  const uncommitted = subtract(allLines(log), allLines(await readLog(head)));
  let unwanted = subtract(lines, subtract(lines, uncommitted));
  for (const path of [...log.fragments.keys()].reverse().concat(HISTORY_FILE)) {
    const bytes = unwanted.length > 0 ? await snapshot.read(path) : undefined;
    const stored = rawLinesOf(bytes)
      .map((raw) => ({ raw, text: rawLineText(raw).trimEnd() }))
      .reverse();
    const kept = subtract(
      stored,
      unwanted.map((text) => ({ raw: '', text })),
      ({ text }) => text,
    ).reverse();
    if (kept.length === stored.length) continue;
    unwanted = subtract(
      unwanted,
      stored.map(({ text }) => text),
    );
    files.set(
      path,
      kept.length > 0 || (await head.read(path))
        ? joinRawLines(
            kept.map(({ raw }) => raw),
            lineEndingOf(bytes),
          )
        : undefined,
    );
  }
  return files;
}

/** Takes lines of our own that were never committed out of the working tree and the index. */
export async function retractLines(
  repo: Repository,
  { head, index, working }: Record<'head' | 'index' | 'working', Snapshot>,
  lines: readonly string[],
): Promise<void> {
  for (const [path, bytes] of await filesWithout(working, head, lines))
    await replaceFile(repo.root, path, bytes);
  await stage(repo, await filesWithout(index, head, lines));
  await notePending(repo, subtract(pendingLines(repo), lines));
}
