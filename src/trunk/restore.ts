import { subtract } from '../core/collections.js';
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import {
  joinRawLines,
  lineEndingOf,
  rawLinesOf,
  sameBytes,
  textOf,
  withLines,
} from '../core/text.js';
import { linesOf } from '../history/line.js';
import { replaceFile } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { isHandWritten, writeHandoff } from '../handoff-file/write.js';

/** Puts the working HANDOFF.md back to `reference`'s. Returns whether that changed it. */
export async function restoreHandoff(
  repo: Repository,
  working: Snapshot,
  reference: Snapshot,
): Promise<boolean> {
  const [current, original] = [
    await working.read(HANDOFF_FILE),
    await reference.read(HANDOFF_FILE),
  ];
  return (
    !isHandWritten(current) &&
    !isHandWritten(original) &&
    writeHandoff(repo, original && textOf(original))
  );
}

/** The lines of `snapshot`'s HISTORY.md that `reference`'s lacks. */
export async function linesBeyond(snapshot: Snapshot, reference: Snapshot): Promise<string[]> {
  return subtract(
    linesOf(await snapshot.read(HISTORY_FILE)),
    linesOf(await reference.read(HISTORY_FILE)),
  );
}

/** Puts the working HISTORY.md back to `reference`'s, once `moved` are in a fragment. Any other new line stays. */
export async function restoreHistory(
  repo: Repository,
  working: Snapshot,
  reference: Snapshot,
  moved: readonly string[],
): Promise<void> {
  const [current, original] = [
    await working.read(HISTORY_FILE),
    await reference.read(HISTORY_FILE),
  ];
  const staying = subtract(await linesBeyond(working, reference), moved);
  const isCrlf = lineEndingOf(current) === '\r\n' && lineEndingOf(original) !== '\r\n';
  const restored = original && isCrlf ? joinRawLines(rawLinesOf(original), '\r\n') : original;
  const bytes = staying.length > 0 ? withLines(restored, staying) : restored;
  if ((await linesBeyond(reference, working)).length > 0)
    repo.listener.note(
      `${HISTORY_FILE}: the lines that were removed are back, because only the trunk may change this file`,
    );
  if (!sameBytes(current, bytes)) await replaceFile(repo.root, HISTORY_FILE, bytes);
}
