import { groupBy } from '../core/collections.js';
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
import { formatInstant } from '../journal/timestamp.js';
import { storedLines } from '../store/stored-lines.js';
import { entriesUnder } from '../store/lookup.js';
import { Refusal } from '../core/errors.js';
import { replaceFile, rewriteLines } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { ignoredAmong, refuseSparseJournal, workingSnapshot } from '../repo/working-tree.js';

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

/** The archived events with these ids: the size of the file that holds each, by its content. */
async function archivedContents(
  repo: Repository,
  working: Snapshot,
  ids: ReadonlySet<string>,
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const entries = await entriesUnder(repo, working, ARCHIVE_FOLDER, ids);
  for (const [path, inFile] of groupBy(entries, (entry) => entry.path)) {
    const size = (await working.read(path))?.length ?? 0;
    for (const line of (await storedLines(working, inFile)).values()) sizes.set(line.trim(), size);
  }
  return sizes;
}

/** Takes out just the lines that the archive is seen to hold, wherever they stand by now. Returns how many. */
async function dropArchivedLines(
  repo: Repository,
  path: string,
  archived: ReadonlyMap<string, number>,
): Promise<number> {
  let dropped = 0;
  await rewriteLines(repo.root, path, (bytes) => {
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

/** The second half of a move: takes the listed events out of the journal, if they are in the archive. Returns how many. The caller holds the write lock. */
export async function finishArchiving(repo: Repository): Promise<number> {
  const working = await workingSnapshot(repo);
  const list = await working.read(UNFINISHED_FILE);
  if (!list) return 0;
  await refuseSparseJournal(repo, 'archiving was not finished');
  const ids = new Set(textOf(list).split(/\s+/));
  const archived = await archivedContents(repo, working, ids);
  const entries = await entriesUnder(repo, working, EVENTS_FOLDER, ids);
  let moved = 0;
  for (const path of new Set(entries.map((entry) => entry.path))) {
    repo.listener.progress(`archiving ${path}`);
    moved += await dropArchivedLines(repo, path, archived);
  }
  await replaceFile(repo.root, UNFINISHED_FILE, undefined);
  return moved;
}

/** A move must neither take events out of the repository nor put private ones in. */
export async function refuseUnsafeArchive(
  repo: Repository,
  entries: readonly Entry[],
): Promise<void> {
  if (entries.length === 0) return;
  await refuseSparseJournal(repo, 'nothing was archived');
  const months = new Set(entries.map((entry) => formatInstant(entry.time).slice(0, 7)));
  const targets = [...months].map((month) => `${ARCHIVE_FOLDER}/${month}/new.jsonl`);
  const sources = [...new Set(entries.map((entry) => entry.path))];
  const [ignoredTargets, ignoredSources] = await Promise.all([
    ignoredAmong(repo, targets),
    ignoredAmong(repo, sources),
  ]);
  if (ignoredTargets.length > 0 && ignoredSources.length < sources.length) {
    throw new Refusal(
      `git ignores ${ARCHIVE_FOLDER}/, so the events would leave the repository, and nothing was archived; add the line "!/${ARCHIVE_FOLDER}/" to .gitignore`,
    );
  }
  if (ignoredSources.length > 0 && ignoredTargets.length < targets.length) {
    throw new Refusal(
      `git ignores ${ignoredSources[0]} but not ${ARCHIVE_FOLDER}/, so its events would be published, and nothing was archived; ignore both or neither`,
    );
  }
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
