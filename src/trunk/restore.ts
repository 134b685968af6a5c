// Puts the working copies of the generated files back to the trunk's.
import { subtract } from '../core/collections.js';
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, textOf, withLines } from '../core/text.js';
import { isHandWritten, writeHandoff } from '../handoff-file/write.js';
import { linesOf } from '../history/line.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { rewriteLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';

/** Puts the working HANDOFF.md back to `reference`'s. Returns whether that changed it. */
export async function restoreHandoff(
  repo: Repository,
  working: Snapshot,
  reference: Snapshot,
): Promise<boolean> {
  const current = await working.read(HANDOFF_FILE);
  const original = await reference.read(HANDOFF_FILE);
  if (isHandWritten(current) || isHandWritten(original)) return false;
  return writeHandoff(repo, original && textOf(original));
}

/** The lines of `snapshot`'s HISTORY.md that `reference`'s lacks. */
export async function linesBeyond(snapshot: Snapshot, reference: Snapshot): Promise<string[]> {
  return subtract(
    linesOf(await snapshot.read(HISTORY_FILE)),
    linesOf(await reference.read(HISTORY_FILE)),
  );
}

/** `original` in the working copy's line endings, followed by its other new lines. */
function restoredHistory(
  current: Buffer,
  original: Buffer | undefined,
  moved: readonly string[],
): Buffer | undefined {
  const staying = subtract(linesOf(current), [...linesOf(original), ...moved]);
  const needsCrlf =
    original && lineEndingOf(current) === '\r\n' && lineEndingOf(original) !== '\r\n';
  const restored = needsCrlf ? joinRawLines(rawLinesOf(original), '\r\n') : original;
  return staying.length > 0 ? withLines(restored, staying) : restored;
}

/** Puts the working HISTORY.md back to `reference`'s, once `moved` are in a fragment. Any other new line stays. */
export async function restoreHistory(
  repo: LockedRepository,
  working: Snapshot,
  reference: Snapshot,
  moved: readonly string[],
): Promise<void> {
  const original = await reference.read(HISTORY_FILE);
  const lostLines = (await linesBeyond(reference, working)).length > 0;
  if (lostLines)
    repo.listener.note(
      `${HISTORY_FILE}: the lines that were removed are back, because only the trunk may change this file`,
    );
  if (readPlainFile(repo.root, HISTORY_FILE))
    await rewriteLines(repo, HISTORY_FILE, (current) => restoredHistory(current, original, moved));
  else if (lostLines) await replaceFile(repo.root, HISTORY_FILE, original);
}
