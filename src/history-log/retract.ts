// Takes lines of our own out of the history files. Whatever the commit `base` has stays.
import { intersect, subtract } from '../core/collections.js';
import { HISTORY_FILE } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, rawLineText } from '../core/text.js';
import { allLines, readLog } from '../history/log.js';
import { stage } from '../repo/git-index.js';
import { rewriteLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';

/** Of `lines`, those that each history file of `snapshot` has and `base` lacks. */
async function newLinesByFile(
  snapshot: Snapshot,
  base: Snapshot,
  lines: readonly string[],
): Promise<Map<string, string[]>> {
  const log = await readLog(snapshot);
  const added = subtract(allLines(log), allLines(await readLog(base)));
  let sought = intersect(lines, added);
  const byFile = new Map<string, string[]>();
  const newestFirst = [[HISTORY_FILE, log.main] as const, ...log.fragments].reverse();
  for (const [path, itsLines] of newestFirst) {
    const found = intersect(sought, itsLines);
    if (found.length > 0) byFile.set(path, found);
    sought = subtract(sought, found);
  }
  return byFile;
}

/** The file without the last copy of each line. It goes if that empties it and the base has none. */
function withoutLines(
  bytes: Buffer | undefined,
  lines: readonly string[],
  baseVersion: Buffer | undefined,
): Buffer | undefined {
  const kept = rawLinesOf(bytes);
  for (const line of lines) {
    const index = kept.findLastIndex((raw) => rawLineText(raw).trimEnd() === line);
    if (index >= 0) kept.splice(index, 1);
  }
  return kept.length > 0 || baseVersion ? joinRawLines(kept, lineEndingOf(bytes)) : undefined;
}

/** Returns the lines that were there. */
export async function retractFromWorkingTree(
  repo: LockedRepository,
  working: Snapshot,
  base: Snapshot,
  lines: readonly string[],
): Promise<string[]> {
  const byFile = await newLinesByFile(working, base, lines);
  for (const [path, unwanted] of byFile) {
    const baseVersion = await base.read(path);
    await rewriteLines(repo, path, (bytes) => withoutLines(bytes, unwanted, baseVersion));
  }
  return [...byFile.values()].flat();
}

export async function retractFromIndex(
  repo: LockedRepository,
  index: Snapshot,
  base: Snapshot,
  lines: readonly string[],
): Promise<void> {
  const edits: FileEdits = new Map();
  for (const [path, unwanted] of await newLinesByFile(index, base, lines)) {
    edits.set(path, withoutLines(await index.read(path), unwanted, await base.read(path)));
  }
  await stage(repo, edits);
}
