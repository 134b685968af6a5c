import { groupBy } from '../core/collections.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { withChains } from '../journal/chains.js';
import { targetOf } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import { batchPathOf } from '../journal/naming.js';
import { parseBatch } from '../journal/parse.js';
import { applyReferences } from '../journal/references.js';
import { REWRITE_TRAILER } from '../checks/append-only.js';
import { readJournal } from '../store/read-journal.js';
import { storedLines } from '../store/stored-lines.js';
import { entriesUnder } from '../store/lookup.js';
import { readCommits } from '../repo/commits.js';
import { appendLines } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { readBlob } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { findSecrets, unescapeJson } from '../secrets/scan.js';

interface Found {
  id: string;
  path: string;
  text: string;
  source: string;
}

/** A target brings its whole chain, or what was closed in the archive would read as open again. */
async function fromArchive(
  repo: Repository,
  working: Snapshot,
  wanted: ReadonlySet<string>,
): Promise<Found[]> {
  const { entries } = applyReferences(await entriesUnder(repo, working, ARCHIVE_FOLDER));
  const chain = withChains(entries, wanted);
  return [
    ...(await storedLines(
      working,
      entries.filter(({ id }) => chain.has(id)),
    )),
  ].map(([{ id }, text]) => ({
    id,
    text,
    path: batchPathOf(JSON.parse(text) as JournalEvent),
    source: 'the archive',
  }));
}

/** A target goes back to the file that it had, so that merging its branch later finds it there and keeps it once. */
async function fromGit(repo: Repository, wanted: ReadonlySet<string>): Promise<Found[]> {
  const ids = [...wanted].filter((id) => /^[\w.-]+$/.test(id)).slice(0, 200);
  if (ids.length === 0 || !repo.inGit) return [];
  const wantedIn = async (
    oid: string | undefined,
    path: string,
  ): Promise<{ id: string; text: string }[]> => {
    const bytes = oid ? await readBlob(repo, oid, path).catch(ignoreUnreadable) : undefined;
    const lines = splitLines(textOf(bytes));
    return (bytes ? parseBatch(path, bytes).entries : [])
      .filter(({ id }) => wanted.has(id))
      .map(({ id, line }) => ({ id, text: lines[line - 1] ?? '' }));
  };
  const found: Found[] = [];
  const removedOnPurpose = new Set<string>();
  for (const { oid, message, files } of await readCommits(
    repo,
    ['--raw', '--full-history', `-G${ids.join('|')}`],
    ['--all', '--reflog'],
    [EVENTS_FOLDER],
  )) {
    for (const { path, before, after } of files.filter((file) => isEventFile(file.path))) {
      if (REWRITE_TRAILER.test(message))
        for (const { id } of await wantedIn(before[0], path)) removedOnPurpose.add(id);
      for (const event of await wantedIn(after, path))
        found.push({ ...event, path, source: `commit ${oid.slice(0, 12)}` });
    }
  }
  // A leak that was taken out must not come back.
  const leaks = new Set(
    (await findSecrets(found.map(({ text }) => unescapeJson(text)))).map(({ index }) => index),
  );
  return found.filter(({ id }, index) => !removedOnPurpose.has(id) && !leaks.has(index));
}

/** Copies in the events that references need, and says what it did. */
export async function copyInMissingTargets(
  repo: Repository,
  tried: ReadonlySet<string> = new Set(),
): Promise<string[]> {
  const working = await workingSnapshot(repo);
  const { entries } = await readJournal(repo, working, { complete: true });
  const present = new Set([...tried, ...entries.map((entry) => entry.id)]);
  const wanted = new Set(
    entries
      .flatMap((entry) => entry.unknownRefs ?? [])
      .map(targetOf)
      .filter((id) => !present.has(id)),
  );
  if (wanted.size === 0) return [];
  const archived = (await fromArchive(repo, working, wanted)).filter(({ id }) => !present.has(id));
  const found = [
    ...new Map(
      (archived.length > 0 ? archived : await fromGit(repo, wanted)).map((each) => [each.id, each]),
    ).values(),
  ];
  if (found.length === 0) return [];
  for (const [path, inFile] of groupBy(found, (each) => each.path))
    await appendLines(
      repo.root,
      path,
      await working.read(path),
      inFile.map(({ text }) => text),
    );
  // What was copied in may have references of its own.
  const further = await copyInMissingTargets(repo, new Set([...tried, ...found.map(({ id }) => id)]));
  return [
    ...found.map(({ id, path, source }) => `${path}: copied in event ${id} from ${source}`),
    ...further,
  ];
}
