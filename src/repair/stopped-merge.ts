import { subtract } from '../core/collections.js';
import {
  ARCHIVE_FOLDER,
  EVENTS_FOLDER,
  HANDOFF_FILE,
  HISTORY_FILE,
  isBatch,
  isFragment,
} from '../core/layout.js';
import { joinRawLines, lineEndingOf, rawLinesOf } from '../core/text.js';
import { isConflictMarker } from '../journal/parse.js';
import { mayHoldRecords } from '../checks/new-secrets.js';
import { mergeEvents, type Sides } from '../merge/events.js';
import { mergeHistory } from '../merge/history.js';
import { isValid, readJournal } from '../store/read-journal.js';
import { renderHandoff } from '../render/markdown.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { indexSnapshot, stage, unmergedFiles } from '../repo/git-index.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved-copies.js';
import { readBlob } from '../repo/tree.js';
import { isHandWritten, rescueEdits } from '../handoff-file/write.js';

type Versions = Sides<Buffer | undefined>;

async function readSides(
  repo: Repository,
  path: string,
  oids: Partial<Sides<string>>,
): Promise<Versions> {
  const [base, ours, theirs] = await Promise.all(
    [oids.base, oids.ours, oids.theirs].map(async (oid) =>
      oid ? readBlob(repo, oid, path) : undefined,
    ),
  );
  return { base, ours, theirs };
}

/** The file's merged content, with any line that was written into the conflicted working copy. Undefined if a person must choose. */
function resolveRecords(
  path: string,
  sides: Versions,
  working: Buffer | undefined,
): Buffer | undefined {
  const { merged, conflicts } = isBatch(path)
    ? mergeEvents(sides)
    : { merged: mergeHistory(sides), conflicts: [] };
  const workingLines = rawLinesOf(working);
  if (conflicts.length > 0) {
    const chosenByHand =
      working && sides.ours && sides.theirs && !workingLines.some(isConflictMarker);
    return chosenByHand ? working : undefined;
  }
  const written = subtract(
    workingLines.filter((line) => line.trim() && !isConflictMarker(line)),
    [sides.base, sides.ours, sides.theirs].flatMap(rawLinesOf),
  );
  return Buffer.concat([merged, joinRawLines(written, lineEndingOf(merged))]);
}

/** Resolves and stages the conflicted event and history files, and returns their paths. */
export async function resolveRecordFiles(repo: Repository): Promise<string[]> {
  const resolved: string[] = [];
  for (const [path, oids] of await unmergedFiles(repo)) {
    if (!mayHoldRecords(path)) continue;
    const sides = await readSides(repo, path, oids);
    const bytes = resolveRecords(path, sides, readPlainFile(repo.root, path));
    if (!bytes) continue;
    // Git moves a new file after a folder that the other side archived by hand; its events belong with the live ones.
    const misplaced =
      path.startsWith(`${ARCHIVE_FOLDER}/`) && Object.keys(oids).length === 1 && !oids.base;
    const live = EVENTS_FOLDER + path.slice(ARCHIVE_FOLDER.length);
    const files = new Map(
      misplaced && !readPlainFile(repo.root, live)
        ? [
            [live, bytes],
            [path, undefined],
          ]
        : [[path, bytes.length > 0 || path === HISTORY_FILE ? bytes : undefined]],
    );
    for (const [each, content] of files) await replaceFile(repo.root, each, content);
    await stage(repo, files);
    resolved.push(path);
  }
  return resolved;
}

/** Resolves a conflicted HANDOFF.md with the render of the index. Returns whether it did. */
export async function resolveHandoff(repo: Repository): Promise<boolean> {
  const unmerged = await unmergedFiles(repo);
  const oids = unmerged.get(HANDOFF_FILE);
  if (!oids || [...unmerged.keys()].some((path) => mayHoldRecords(path) && !isFragment(path)))
    return false;
  const { ours, theirs } = await readSides(repo, HANDOFF_FILE, oids);
  const journal = await readJournal(repo, await indexSnapshot(repo));
  if (isHandWritten(ours) || isHandWritten(theirs) || !journal.exists || !isValid(journal))
    return false;
  for (const side of [ours, theirs]) await rescueEdits(repo, side);
  const working = readPlainFile(repo.root, HANDOFF_FILE);
  const known = new Set([ours, theirs].flatMap(rawLinesOf));
  if (working && rawLinesOf(working).some((line) => !known.has(line) && !isConflictMarker(line))) {
    repo.listener.note(
      `the conflicted ${HANDOFF_FILE} is saved as ${await saveCopy(repo, HANDOFF_FILE, working)}`,
    );
  }
  const bytes = Buffer.from(renderHandoff(journal));
  await replaceFile(repo.root, HANDOFF_FILE, bytes);
  await stage(repo, new Map([[HANDOFF_FILE, bytes]]));
  return true;
}
