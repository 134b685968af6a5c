import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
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
import { EVENT_SCHEMA } from '../journal/schema.js';
import { HAND_WRITTEN } from '../handoff-file/staleness.js';
import { isValid, readJournal } from '../store/read-journal.js';
import { JOURNAL_GUIDE } from '../render/guides.js';
import { renderHandoff } from '../render/markdown.js';
import { refuseLinks, replaceFile } from '../repo/files.js';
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
    [SCHEMA_FILE, jsonFile(EVENT_SCHEMA)],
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
  const journal = await readJournal(repo, overlay(snapshot, files));
  return journal.exists && isValid(journal) ? renderHandoff(journal) : undefined;
}

export function makeJournalFolders(repo: Repository): void {
  for (const folder of [EVENTS_FOLDER, ARCHIVE_FOLDER]) {
    refuseLinks(repo.root, folder);
    mkdirSync(join(repo.root, folder), { recursive: true });
  }
}

/** Creates what is missing and returns the paths written. The caller holds the write lock. */
export async function initJournal(repo: Repository, force = false): Promise<string[]> {
  const snapshot = await workingSnapshot(repo);
  const [files, handoff] = [await starterFiles(snapshot, force), await snapshot.read(HANDOFF_FILE)];
  const render =
    !isHandWritten(handoff) && (force || !handoff)
      ? await renderWith(repo, snapshot, files)
      : undefined;
  makeJournalFolders(repo);
  for (const [path, bytes] of files) {
    const existing = await snapshot.read(path);
    if (existing)
      repo.listener.note(`the old ${path} is saved as ${await saveCopy(repo, path, existing)}`);
    await replaceFile(repo.root, path, bytes);
  }
  if (isHandWritten(handoff)) repo.listener.note(`${HANDOFF_FILE}:1: ${HAND_WRITTEN}`);
  return [...files.keys(), ...(render && (await writeHandoff(repo, render)) ? [HANDOFF_FILE] : [])];
}
