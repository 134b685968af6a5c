import { groupBy } from '../core/collections.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, UNFINISHED_FILE } from '../core/layout.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import type { Snapshot } from '../core/snapshot.js';
import { joinRawLines, lineEndingOf, rawLinesOf, textOf, withLines } from '../core/text.js';
import { type Entry, oldestFirst } from '../journal/entry.js';
import { formatInstant } from '../journal/timestamp.js';
import { storedLines } from '../read/lines.js';
import { entriesUnder } from '../read/lookup.js';
import { replaceFile } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';

/** Writes one file a month, named by its content so that two branches' archives never conflict. */
async function writeArchiveFiles(
  repo: Repository,
  lines: ReadonlyMap<Entry, string>,
): Promise<void> {
  let written = 0;
  const fileOf = (entry: Entry): string => {
    written += Buffer.byteLength(lines.get(entry) ?? '') + 1;
    return `${formatInstant(entry.time).slice(0, 7)} ${Math.floor(written / (MAX_FILE_BYTES / 2))}`;
  };
  for (const [key, entries] of groupBy([...lines.keys()].sort(oldestFirst), fileOf)) {
    const bytes = withLines(
      undefined,
      entries.map((entry) => lines.get(entry) ?? ''),
    );
    await replaceFile(
      repo.root,
      `${ARCHIVE_FOLDER}/${key.slice(0, 7)}/${hashOf(bytes, 12)}.jsonl`,
      bytes,
    );
  }
}

/** The size of the archive file that holds each of these events. */
async function archiveSizes(
  repo: Repository,
  working: Snapshot,
  ids: ReadonlySet<string>,
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  for (const [path, entries] of groupBy(
    await entriesUnder(repo, working, ARCHIVE_FOLDER, ids),
    (entry) => entry.path,
  )) {
    const size = (await working.read(path))?.length ?? 0;
    for (const { id } of entries) sizes.set(id, size);
  }
  return sizes;
}

/** The second half of a move: takes the listed events out of the journal, if they are in the archive. Returns how many. The caller holds the write lock. */
export async function finishArchiving(repo: Repository): Promise<number> {
  const working = await workingSnapshot(repo);
  const list = await working.read(UNFINISHED_FILE);
  if (!list) return 0;
  const sizes = await archiveSizes(repo, working, new Set(textOf(list).split(/\s+/)));
  const entries = await entriesUnder(repo, working, EVENTS_FOLDER, new Set(sizes.keys()));
  for (const [path, leaving] of groupBy(entries, (entry) => entry.path)) {
    repo.listener.progress(`archiving ${path}`);
    const bytes = (await working.read(path)) ?? Buffer.alloc(0);
    const numbers = new Set(leaving.map((entry) => entry.line));
    const rest = rawLinesOf(bytes).filter(
      (raw, index) => !numbers.has(index + 1) && raw.trim() !== '',
    );
    // Git takes a removed file that makes up half of a new one for a rename, and would send an older branch's appends to the archive.
    const looksRenamed = leaving.some((entry) => bytes.length * 3 >= (sizes.get(entry.id) ?? 0));
    await replaceFile(
      repo.root,
      path,
      rest.length > 0 || looksRenamed ? joinRawLines(rest, lineEndingOf(bytes)) : undefined,
      { durable: rest.length > 0 },
    );
  }
  await replaceFile(repo.root, UNFINISHED_FILE, undefined);
  return entries.length;
}

/** Moves entries of the working tree to the archive: all are written there before any is removed. The caller holds the write lock. */
export async function moveToArchive(
  repo: Repository,
  working: Snapshot,
  entries: readonly Entry[],
): Promise<number> {
  if (entries.length === 0) return 0;
  const ids = new Set(entries.map((entry) => entry.id));
  const archived = new Set(
    (await storedLines(working, await entriesUnder(repo, working, ARCHIVE_FOLDER, ids))).values(),
  );
  await writeArchiveFiles(
    repo,
    new Map([...(await storedLines(working, entries))].filter(([, line]) => !archived.has(line))),
  );
  await replaceFile(repo.root, UNFINISHED_FILE, withLines(undefined, [...ids]));
  return finishArchiving(repo);
}
