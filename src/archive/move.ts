// Moves events to the archive in two halves: all are written there before any is removed here.
import { addTo, groupBy } from '../core/collections.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, UNFINISHED_FILE } from '../core/layout.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import type { Snapshot } from '../core/snapshot.js';
import {
  joinRawLines,
  lineEndingOf,
  rawLinesOf,
  rawLineText,
  textOf,
  withLines,
} from '../core/text.js';
import { type Entry, oldestFirst } from '../journal/entry.js';
import { monthOf } from '../journal/timestamp.js';
import { replaceFile } from '../repo/files.js';
import { rewriteLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { refuseSparseJournal, workingSnapshot } from '../repo/working-tree.js';
import { entriesWithIds } from '../store/lookup.js';
import { storedLines } from '../store/stored-lines.js';

/** Writes one file a month, or more where that would near the size limit. Each is named by its content, so that two branches' archives never conflict. */
async function writeArchiveFiles(
  repo: LockedRepository,
  lines: ReadonlyMap<Entry, string>,
): Promise<void> {
  const byMonth = groupBy([...lines.keys()].sort(oldestFirst), (entry) => monthOf(entry.time));
  for (const [month, entries] of byMonth) {
    const files = new Map<number, string[]>();
    let size = 0;
    for (const line of entries.map((entry) => lines.get(entry) ?? '')) {
      size += Buffer.byteLength(line) + 1;
      addTo(files, Math.floor(size / (MAX_FILE_BYTES / 2)), line);
    }
    for (const itsLines of files.values()) {
      const bytes = withLines(undefined, itsLines);
      await replaceFile(repo.root, `${ARCHIVE_FOLDER}/${month}/${hashOf(bytes, 12)}.jsonl`, bytes);
    }
  }
}

/** The archive's lines for these ids, each with the size of the file that holds it. */
async function archivedLines(
  repo: Repository,
  working: Snapshot,
  ids: ReadonlySet<string>,
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const entries = await entriesWithIds(repo, working, ARCHIVE_FOLDER, ids);
  for (const [path, inFile] of groupBy(entries, (entry) => entry.path)) {
    const size = (await working.read(path))?.length ?? 0;
    for (const line of (await storedLines(working, inFile)).values()) sizes.set(line.trim(), size);
  }
  return sizes;
}

/** Takes out just the lines that the archive is seen to hold, wherever they stand by now. Returns how many. */
async function dropArchivedLines(
  repo: LockedRepository,
  path: string,
  archived: ReadonlyMap<string, number>,
): Promise<number> {
  let dropped = 0;
  await rewriteLines(repo, path, (bytes) => {
    const rest: string[] = [];
    let looksRenamed = false;
    for (const raw of rawLinesOf(bytes)) {
      const archiveSize = archived.get(rawLineText(raw).trim());
      if (archiveSize !== undefined) {
        dropped++;
        // Git takes a removed file that makes up half of a new one for a rename, and would send an
        // older branch's appends to the archive. Such a file is emptied instead.
        looksRenamed ||= bytes.length * 3 >= archiveSize;
      } else if (raw.trim() !== '') {
        rest.push(raw);
      }
    }
    return rest.length > 0 || looksRenamed ? joinRawLines(rest, lineEndingOf(bytes)) : undefined;
  });
  return dropped;
}

/** The second half of a move: takes the listed events out of the journal, if they are in the archive. Returns how many. */
export async function finishArchiving(repo: LockedRepository): Promise<number> {
  const working = await workingSnapshot(repo);
  const list = await working.read(UNFINISHED_FILE);
  if (!list) return 0;
  await refuseSparseJournal(repo, 'archiving was not finished');
  const ids = new Set(textOf(list).split(/\s+/));
  const archived = await archivedLines(repo, working, ids);
  const entries = await entriesWithIds(repo, working, EVENTS_FOLDER, ids);
  let moved = 0;
  for (const path of new Set(entries.map((entry) => entry.path))) {
    repo.listener.progress(`archiving ${path}`);
    moved += await dropArchivedLines(repo, path, archived);
  }
  await replaceFile(repo.root, UNFINISHED_FILE, undefined);
  return moved;
}

/** Moves entries of the working tree to the archive, and returns how many. */
export async function moveToArchive(
  repo: LockedRepository,
  working: Snapshot,
  entries: readonly Entry[],
): Promise<number> {
  if (entries.length === 0) return 0;
  const ids = new Set(entries.map((entry) => entry.id));
  const archived = await archivedLines(repo, working, ids);
  const lines = [...(await storedLines(working, entries))];
  await writeArchiveFiles(repo, new Map(lines.filter(([, line]) => !archived.has(line.trim()))));
  await replaceFile(repo.root, UNFINISHED_FILE, withLines(undefined, [...ids]));
  return finishArchiving(repo);
}
