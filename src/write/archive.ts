import { groupBy } from '../core/collections.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, textOf, withLines } from '../core/text.js';
import { type Entry, oldestFirst } from '../journal/entry.js';
import { formatInstant } from '../journal/timestamp.js';
import { storedLines } from '../read/lines.js';
import { entriesUnder } from '../read/lookup.js';
import { replaceFile } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';

/** Lists the ids of a move that is under way. Half of a chain reads as another state, so the next run must finish the same move. */
const UNFINISHED = `${ARCHIVE_FOLDER}/unfinished.txt`;

export async function unfinishedIds(snapshot: Snapshot): Promise<Set<string>> {
  return new Set(textOf(await snapshot.read(UNFINISHED)).split(/\s+/).filter(Boolean));
}

/** Writes one file a month, named by its content so that two branches' archives never conflict. Returns the size of each entry's file. */
async function writeArchiveFiles(repo: Repository, lines: ReadonlyMap<Entry, string>): Promise<Map<Entry, number>> {
  const sizes = new Map<Entry, number>();
  let written = 0;
  const fileOf = (entry: Entry): string => {
    written += Buffer.byteLength(lines.get(entry) ?? '') + 1;
    return `${formatInstant(entry.time).slice(0, 7)} ${Math.floor(written / (MAX_FILE_BYTES / 2))}`;
  };
  for (const [key, entries] of groupBy([...lines.keys()].sort(oldestFirst), fileOf)) {
    const bytes = withLines(undefined, entries.map((entry) => lines.get(entry) ?? ''));
    await replaceFile(repo.root, `${ARCHIVE_FOLDER}/${key.slice(0, 7)}/${hashOf(bytes, 12)}.jsonl`, bytes);
    for (const entry of entries) sizes.set(entry, bytes.length);
  }
  return sizes;
}

/** Moves entries of the working tree to the archive: all are written there before any is removed. The caller holds the write lock. */
export async function moveToArchive(repo: Repository, working: Snapshot, entries: readonly Entry[]): Promise<void> {
  const ids = new Set(entries.map((entry) => entry.id));
  const archived = new Set((await storedLines(working, await entriesUnder(repo, working, ARCHIVE_FOLDER, ids))).values());
  const lines = await storedLines(working, entries);
  const archiveSizes = await writeArchiveFiles(repo, new Map([...lines].filter(([, line]) => !archived.has(line))));
  await replaceFile(repo.root, UNFINISHED, withLines(undefined, [...ids]));

  for (const [path, leaving] of groupBy(entries, (entry) => entry.path)) {
    repo.listener.progress(`archiving ${path}`);
    const bytes = await working.read(path) ?? Buffer.alloc(0);
    const numbers = new Set(leaving.map((entry) => entry.line));
    const rest = rawLinesOf(bytes).filter((raw, index) => !numbers.has(index + 1) && raw.trim() !== '');
    // Git takes a removed file that makes up half of a new one for a rename, and would send an older branch's appends to the archive.
    const looksRenamed = leaving.some((entry) => bytes.length * 3 >= (archiveSizes.get(entry) ?? 0));
    await replaceFile(repo.root, path, rest.length > 0 || looksRenamed ? joinRawLines(rest, lineEndingOf(bytes)) : undefined, { durable: rest.length > 0 });
  }
  await replaceFile(repo.root, UNFINISHED, undefined);
}
