// An event may only refer to events in its own journal, or the Python helper refuses it all.
// So a target in the archive or on another branch is copied in first.
import type { FileElsewhere } from '../branches/events-elsewhere.js';
import type { ForeignEvent } from '../branches/view.js';
import { groupBy } from '../core/collections.js';
import { FaultsError } from '../core/errors.js';
import { isInvalid } from '../core/findings.js';
import { STATE_FILES } from '../core/hook-table.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { withChains } from '../journal/chains.js';
import type { Entry } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import { batchPathOf } from '../journal/naming.js';
import { eventValueOf, parseBatch } from '../journal/parse.js';
import { applyReferences } from '../journal/references.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { appendLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import { remember } from '../repo/remembered.js';
import type { Repository } from '../repo/repository.js';
import { readBlob } from '../repo/tree.js';
import { secretFindings } from '../secrets/scan.js';
import { entriesUnder, entriesWithIds } from '../store/lookup.js';
import { storedLines } from '../store/stored-lines.js';

/** Events to add to one file. */
export interface Copy {
  path: string;
  events: { entry: Entry; text: string }[];
  source: string;
  /** The other branch's file, to be taken byte for byte if there is none here. */
  wholeFile?: Buffer | undefined;
}

/** Those of the `archived` entries that have one of the ids and are not in the journal, each once. */
export async function archivedEventsLacking(
  repo: Repository,
  working: Snapshot,
  archived: readonly Entry[],
  ids: ReadonlySet<string>,
): Promise<Copy['events']> {
  const lacking = new Map(archived.filter(({ id }) => ids.has(id)).map((each) => [each.id, each]));
  for (const { id } of await entriesWithIds(repo, working, EVENTS_FOLDER, ids)) lacking.delete(id);
  const lines = await storedLines(working, [...lacking.values()]);
  return [...lines].map(([entry, text]) => ({ entry, text }));
}

/** A target brings its whole chain, or what was closed in the archive would read as open again. */
export async function copiesFromArchive(
  repo: Repository,
  working: Snapshot,
  wanted: ReadonlySet<string>,
): Promise<Copy[]> {
  if ((await entriesWithIds(repo, working, ARCHIVE_FOLDER, wanted)).length === 0) return [];
  const archived = await entriesUnder(repo, working, ARCHIVE_FOLDER);
  const chain = withChains(applyReferences(archived).entries, wanted);
  const events = await archivedEventsLacking(repo, working, archived, chain);
  const byPath = groupBy(events, ({ text }) => batchPathOf(eventValueOf(text) as JournalEvent));
  return [...byPath].map(([path, inFile]) => ({ path, events: inFile, source: 'the archive' }));
}

/** The files that hold the targets and their chains. A whole file is taken, since a host merges only two equal files of one name. */
function filesToTake(
  foreign: ReadonlyMap<string, ForeignEvent>,
  wanted: ReadonlySet<string>,
): Set<FileElsewhere> {
  const targets = [...wanted].flatMap((id) => foreign.get(id) ?? []);
  // Each target's own branch, and not others that are built on it and may have closed it in passing.
  const branches = new Set(
    targets.map(({ entry, branches }) =>
      branches.includes(entry.context) ? entry.context : branches[0],
    ),
  );
  const pool = [...foreign.values()].filter((event) =>
    event.branches.some((branch) => branches.has(branch)),
  );
  const { entries } = applyReferences(pool.map(({ entry }) => entry));
  const files = new Set<FileElsewhere>();
  let ids = [...wanted];
  for (;;) {
    const countBefore = files.size;
    for (const id of withChains(entries, ids)) {
      const file = foreign.get(id)?.file;
      if (file) files.add(file);
    }
    if (files.size === countBefore) return files;
    ids = [...files].flatMap(({ events }) => events.map(({ entry }) => entry.id));
  }
}

export async function copiesFromElsewhere(
  repo: Repository,
  foreign: ReadonlyMap<string, ForeignEvent>,
  wanted: ReadonlySet<string>,
  allowSecrets: string[] | undefined,
): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const file of filesToTake(foreign, wanted)) {
    const { path, source, branches } = file;
    const bytes =
      'blob' in source ? await readBlob(repo, source.blob, path) : readPlainFile(source.root, path);
    if (!bytes) throw new FaultsError(`${path} has just been moved on ${branches[0]}; try again`);
    const { entries, findings } = parseBatch(path, bytes);
    const faults = [
      ...findings.filter(isInvalid),
      ...(await secretFindings([{ path, bytes }], allowSecrets)),
    ];
    if (faults.length > 0)
      throw new FaultsError(
        `nothing was written, because the file to copy from ${branches[0]} has faults`,
        faults,
      );
    const events = file.events.filter(({ entry }) => foreign.get(entry.id)?.file === file);
    copies.push({
      path,
      events,
      source: branches.join(', '),
      wholeFile: events.length === entries.length ? bytes : undefined,
    });
  }
  return copies;
}

/** Says what it did. */
export async function writeCopies(
  repo: LockedRepository,
  working: Snapshot,
  copies: readonly Copy[],
): Promise<string[]> {
  for (const { path, events, wholeFile } of copies) {
    const existing = await working.read(path);
    if (wholeFile && !existing) await replaceFile(repo.root, path, wholeFile);
    else
      await appendLines(
        repo,
        path,
        existing,
        events.map(({ text }) => text),
      );
  }
  remember(
    repo,
    STATE_FILES.copied,
    copies.filter(({ wholeFile }) => wholeFile).map(({ path }) => path),
  );
  return copies.flatMap(({ path, events, source }) =>
    events.map(({ entry }) => `${path}: copied in event ${entry.id} from ${source}`),
  );
}
