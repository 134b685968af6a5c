// Resolves our files in a merge that stopped on them, because git called no driver or the driver could not tell the sides.
import { subtract } from '../core/collections.js';
import {
  ARCHIVE_FOLDER,
  EVENTS_FOLDER,
  HANDOFF_FILE,
  HISTORY_FILE,
  holdsRecords,
  isBatch,
  isFragment,
} from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import { joinRawLines, lineEndingOf, rawLinesOf, textOf } from '../core/text.js';
import { isHandWritten, rescueEdits } from '../handoff-file/write.js';
import { isValid } from '../journal/journal.js';
import { isConflictMarker } from '../journal/parse.js';
import { mergeEvents, type Sides } from '../merge/events.js';
import { mergeHistory } from '../merge/history.js';
import { isFresh } from '../render/freshness.js';
import { handoffMarkdown } from '../render/markdown.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { indexSnapshot, stage, unmergedFiles } from '../repo/git-index.js';
import { isMerging } from '../repo/head.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved-copies.js';
import { readBlob } from '../repo/tree.js';
import { readCondensedJournal } from '../store/read-journal.js';

type Versions = Sides<Buffer | undefined>;

async function readSides(
  repo: Repository,
  path: string,
  oids: Partial<Sides<string>>,
): Promise<Versions> {
  const read = async (oid: string | undefined): Promise<Buffer | undefined> =>
    oid ? readBlob(repo, oid, path) : undefined;
  const [base, ours, theirs] = await Promise.all([
    read(oids.base),
    read(oids.ours),
    read(oids.theirs),
  ]);
  return { base, ours, theirs };
}

async function writeAndStage(repo: LockedRepository, files: FileEdits): Promise<void> {
  for (const [path, content] of files) await replaceFile(repo.root, path, content);
  await stage(repo, files);
}

/** The lines that someone wrote into the conflicted working copy. */
function linesWrittenSince(
  working: Buffer | undefined,
  sides: readonly (Buffer | undefined)[],
): string[] {
  const lines = rawLinesOf(working).filter((line) => line.trim() && !isConflictMarker(line));
  return subtract(lines, sides.flatMap(rawLinesOf));
}

/** The file's merged content. Undefined if a person must choose. */
function resolveRecords(
  path: string,
  sides: Versions,
  working: Buffer | undefined,
): Buffer | undefined {
  const { merged, conflicts } = isBatch(path)
    ? mergeEvents(sides)
    : { merged: mergeHistory(sides), conflicts: [] };
  if (conflicts.length > 0) {
    const wasChosenByHand =
      sides.ours && sides.theirs && !rawLinesOf(working).some(isConflictMarker);
    return wasChosenByHand ? working : undefined;
  }
  const written = linesWrittenSince(working, Object.values(sides));
  return Buffer.concat([merged, joinRawLines(written, lineEndingOf(merged))]);
}

/** Git moves a new file after a folder that the other side archived by hand. Returns where it belongs: with the live events. */
function placeAmongLiveEvents(
  repo: Repository,
  path: string,
  oids: Partial<Sides<string>>,
): string | undefined {
  const isNewOnOneSide = !oids.base && Object.keys(oids).length === 1;
  if (!isNewOnOneSide || !path.startsWith(`${ARCHIVE_FOLDER}/`)) return undefined;
  const live = EVENTS_FOLDER + path.slice(ARCHIVE_FOLDER.length);
  return readPlainFile(repo.root, live) ? undefined : live;
}

/** Resolves and stages the conflicted event and history files, and returns their paths. */
export async function resolveRecordFiles(repo: LockedRepository): Promise<string[]> {
  const resolved: string[] = [];
  for (const [path, oids] of await unmergedFiles(repo)) {
    if (!holdsRecords(path)) continue;
    const sides = await readSides(repo, path, oids);
    const bytes = resolveRecords(path, sides, readPlainFile(repo.root, path));
    if (!bytes) continue;
    const live = placeAmongLiveEvents(repo, path, oids);
    const isWorthKeeping = bytes.length > 0 || path === HISTORY_FILE;
    const files: FileEdits = new Map();
    if (live) files.set(live, bytes);
    files.set(path, isWorthKeeping && !live ? bytes : undefined);
    await writeAndStage(repo, files);
    resolved.push(path);
  }
  return resolved;
}

/** Resolves a conflicted HANDOFF.md with the render of the index. Returns whether it did. */
export async function resolveHandoff(repo: LockedRepository): Promise<boolean> {
  const unmerged = await unmergedFiles(repo);
  const oids = unmerged.get(HANDOFF_FILE);
  const journalIsUndecided = [...unmerged.keys()].some(
    (path) => holdsRecords(path) && !isFragment(path),
  );
  if (!oids || journalIsUndecided) return false;
  const { ours, theirs } = await readSides(repo, HANDOFF_FILE, oids);
  if (isHandWritten(ours) || isHandWritten(theirs)) return false;
  const journal = await readCondensedJournal(repo, await indexSnapshot(repo));
  if (!journal.exists || !isValid(journal)) return false;

  for (const side of [ours, theirs]) await rescueEdits(repo, side);
  const working = readPlainFile(repo.root, HANDOFF_FILE);
  if (working && linesWrittenSince(working, [ours, theirs]).length > 0) {
    const copy = await saveCopy(repo, HANDOFF_FILE, working);
    repo.listener.note(`the conflicted ${HANDOFF_FILE} is saved as ${copy}`);
  }
  await writeAndStage(repo, new Map([[HANDOFF_FILE, Buffer.from(handoffMarkdown(journal))]]));
  return true;
}

/** Whether a merge that waits for its commit has staged the right HANDOFF.md. */
export async function hasMergedHandoff(repo: LockedRepository): Promise<boolean> {
  if (!(await isMerging(repo))) return false;
  const index = await indexSnapshot(repo);
  return isFresh(textOf(await index.read(HANDOFF_FILE)), await readCondensedJournal(repo, index));
}
