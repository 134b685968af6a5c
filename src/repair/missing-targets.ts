// Copies in the events that references name and the journal lacks, as after a cherry-pick.
import { REWRITE_TRAILER } from '../checks/append-only.js';
import { groupBy } from '../core/collections.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { withChains } from '../journal/chains.js';
import type { JournalEvent } from '../journal/event.js';
import { batchPathOf } from '../journal/naming.js';
import { parseBatch } from '../journal/parse.js';
import { applyReferences, unknownIdsOf } from '../journal/references.js';
import { readCommits } from '../repo/commits.js';
import { appendLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { readBlob } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { findSecrets, unescapeJson } from '../secrets/scan.js';
import { entriesUnder } from '../store/lookup.js';
import { readCompleteJournal } from '../store/read-journal.js';
import { storedLines } from '../store/stored-lines.js';

/** An event that was found elsewhere, and the file that it goes to. */
interface Found {
  id: string;
  text: string;
  path: string;
  source: string;
}

/** One search of git's history takes at most this many ids. */
const IDS_AT_ONCE = 200;

/** A target brings its whole chain, or what was closed in the archive would read as open again. */
async function fromArchive(
  repo: Repository,
  working: Snapshot,
  wanted: ReadonlySet<string>,
): Promise<Found[]> {
  const { entries } = applyReferences(await entriesUnder(repo, working, ARCHIVE_FOLDER));
  const chain = withChains(entries, wanted);
  const lines = await storedLines(
    working,
    entries.filter(({ id }) => chain.has(id)),
  );
  return [...lines].map(([{ id }, text]) => {
    const path = batchPathOf(JSON.parse(text) as JournalEvent);
    return { id, text, path, source: 'the archive' };
  });
}

async function eventsInBlob(
  repo: Repository,
  oid: string | undefined,
  path: string,
  wanted: ReadonlySet<string>,
): Promise<{ id: string; text: string }[]> {
  const bytes = oid && (await readBlob(repo, oid, path).catch(ignoreUnreadable));
  if (!bytes) return [];
  const lines = splitLines(textOf(bytes));
  const entries = parseBatch(path, bytes).entries.filter(({ id }) => wanted.has(id));
  return entries.map(({ id, line }) => ({ id, text: lines[line - 1] ?? '' }));
}

/** A target goes back to the file that it had, so that merging its branch later finds it there and keeps it once. */
async function fromGit(repo: Repository, wanted: ReadonlySet<string>): Promise<Found[]> {
  const ids = [...wanted].filter((id) => /^[\w.-]+$/.test(id)).slice(0, IDS_AT_ONCE);
  if (ids.length === 0 || !repo.inGit) return [];
  const mentioning = ['--raw', '--full-history', `-G${ids.join('|')}`];
  const found: Found[] = [];
  const removedOnPurpose = new Set<string>();
  for (const { oid, message, files } of await readCommits(
    repo,
    mentioning,
    ['--all', '--reflog'],
    [EVENTS_FOLDER],
  )) {
    const source = `commit ${oid.slice(0, 12)}`;
    for (const { path, before, after } of files.filter((file) => isEventFile(file.path))) {
      const rewritten = REWRITE_TRAILER.test(message)
        ? await eventsInBlob(repo, before[0], path, wanted)
        : [];
      for (const { id } of rewritten) removedOnPurpose.add(id);
      for (const event of await eventsInBlob(repo, after, path, wanted))
        found.push({ ...event, path, source });
    }
  }
  // A leak that was taken out must not come back.
  const secrets = await findSecrets(found.map(({ text }) => unescapeJson(text)));
  const leaks = new Set(secrets.map(({ index }) => index));
  return found.filter(({ id }, index) => !removedOnPurpose.has(id) && !leaks.has(index));
}

/** One round: the targets that the journal lacks now, but for those that were `tried` already. */
async function findMissing(
  repo: Repository,
  working: Snapshot,
  tried: ReadonlySet<string>,
): Promise<Found[]> {
  const { entries } = await readCompleteJournal(repo, working);
  const present = new Set([...tried, ...entries.map((entry) => entry.id)]);
  const wanted = new Set([...unknownIdsOf(entries)].filter((id) => !present.has(id)));
  if (wanted.size === 0) return [];
  const archived = (await fromArchive(repo, working, wanted)).filter(({ id }) => !present.has(id));
  const found = archived.length > 0 ? archived : await fromGit(repo, wanted);
  const newestOfEach = new Map(found.map((each) => [each.id, each]));
  return [...newestOfEach.values()];
}

/** Says what it did. It goes round again because what was copied in may have references of its own. */
export async function copyInMissingTargets(repo: LockedRepository): Promise<string[]> {
  const tried = new Set<string>();
  const done: string[] = [];
  for (;;) {
    const working = await workingSnapshot(repo);
    const found = await findMissing(repo, working, tried);
    if (found.length === 0) return done;
    for (const [path, inFile] of groupBy(found, (each) => each.path)) {
      await appendLines(
        repo,
        path,
        await working.read(path),
        inFile.map(({ text }) => text),
      );
    }
    for (const { id, path, source } of found) {
      tried.add(id);
      done.push(`${path}: copied in event ${id} from ${source}`);
    }
  }
}
