import { describeFinding } from '../core/findings.js';
import type { LockedRepository } from '../repo/lock.js';
import {
  ARCHIVE_FOLDER,
  CONFIG_FILE,
  EVENTS_FOLDER,
  HANDOFF_FILE,
  HANDOFF_FOLDER,
  SCHEMA_FILE,
} from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { sameBytes, textOf } from '../core/text.js';
import { DEFAULT_CONFIG, isRecord } from '../journal/config.js';
import { jsonValueOf } from '../journal/parse.js';
import { PUBLISHED_SCHEMA } from '../journal/schema.js';
import { HAND_WRITTEN } from '../handoff-file/staleness.js';
import { isValid } from '../journal/journal.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { JOURNAL_GUIDE } from '../render/guides.js';
import { handoffMarkdown } from '../render/markdown.js';
import { makeFolder, replaceFile } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved-copies.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { isHandWritten, writeHandoff } from '../handoff-file/write.js';

export function jsonFile(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** The journal's own files that `snapshot` lacks or, with `force`, has in another form. The config keeps its keys either way. */
export async function starterFiles(
  snapshot: Snapshot,
  force = false,
): Promise<Map<string, Buffer>> {
  const config = jsonValueOf(textOf(await snapshot.read(CONFIG_FILE)));
  const files = new Map([
    [`${HANDOFF_FOLDER}/README.md`, Buffer.from(JOURNAL_GUIDE)],
    [SCHEMA_FILE, jsonFile(PUBLISHED_SCHEMA)],
    [CONFIG_FILE, jsonFile({ ...DEFAULT_CONFIG, ...(isRecord(config) && config) })],
  ]);
  for (const [path, bytes] of files) {
    const existing = await snapshot.read(path);
    if (existing && (!force || sameBytes(existing, bytes))) files.delete(path);
  }
  return files;
}

/** The render that the journal has once `files` are written, unless it has faults. */
export async function renderWith(
  repo: Repository,
  snapshot: Snapshot,
  files: ReadonlyMap<string, Buffer | undefined>,
): Promise<string | undefined> {
  const journal = await readCondensedJournal(repo, overlay(snapshot, files));
  return journal.exists && isValid(journal) ? handoffMarkdown(journal) : undefined;
}

export function makeJournalFolders(repo: Repository): void {
  for (const folder of [EVENTS_FOLDER, ARCHIVE_FOLDER]) makeFolder(repo.root, folder);
}

/** Creates what is missing and returns the paths written. */
export async function initJournal(repo: LockedRepository, force = false): Promise<string[]> {
  const snapshot = await workingSnapshot(repo);
  const files = await starterFiles(snapshot, force);
  const handoff = await snapshot.read(HANDOFF_FILE);
  const needsRender = !isHandWritten(handoff) && (force || !handoff);
  const render = needsRender ? await renderWith(repo, snapshot, files) : undefined;
  makeJournalFolders(repo);
  for (const [path, bytes] of files) {
    const existing = await snapshot.read(path);
    if (existing)
      repo.listener.note(`the old ${path} is saved as ${await saveCopy(repo, path, existing)}`);
    await replaceFile(repo.root, path, bytes);
  }
  if (isHandWritten(handoff)) repo.listener.note(describeFinding(HAND_WRITTEN));
  const written = [...files.keys()];
  if (render && (await writeHandoff(repo, render))) written.push(HANDOFF_FILE);
  return written;
}
