// Copies in the events that references name and the journal lacks, as after a cherry-pick.
import { REWRITE_TRAILER } from '../checks/append-only.js';
import { groupBy } from '../core/collections.js';
import { FaultsError } from '../core/errors.js';
import { EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { ignoreUnreadable } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { parseBatch } from '../journal/parse.js';
import { unknownIdsOf } from '../journal/references.js';
import {
  copiesFromArchive,
  copiesFromElsewhere,
  type Copy,
  writeCopies,
} from '../recording/copy-in.js';
import { foreignReader, type KnownJournal } from '../recording/references.js';
import { readCommits } from '../repo/commits.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { readBlob } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { findSecrets, unescapeJson } from '../secrets/scan.js';
import { assembleJournal, openJournal } from '../store/read-journal.js';

/** One search of git's history takes at most this many ids. */
const IDS_AT_ONCE = 200;

async function eventsInBlob(
  repo: Repository,
  oid: string | undefined,
  path: string,
  wanted: ReadonlySet<string>,
): Promise<Copy['events']> {
  const bytes = oid && (await readBlob(repo, oid, path).catch(ignoreUnreadable));
  if (!bytes) return [];
  const lines = splitLines(textOf(bytes));
  const entries = parseBatch(path, bytes).entries.filter(({ id }) => wanted.has(id));
  return entries.map((entry) => ({ entry, text: lines[entry.line - 1] ?? '' }));
}

/** For an event that no branch has any more. It goes back to the file that it had. */
async function copiesFromHistory(repo: Repository, wanted: ReadonlySet<string>): Promise<Copy[]> {
  const ids = [...wanted].filter((id) => /^[\w.-]+$/.test(id)).slice(0, IDS_AT_ONCE);
  if (ids.length === 0 || !repo.inGit) return [];
  const mentioning = ['--raw', '--full-history', `-G${ids.join('|')}`];
  const newest = new Map<string, Copy['events'][number]>();
  const removedOnPurpose = new Set<string>();
  for (const { message, files } of await readCommits(
    repo,
    mentioning,
    ['--all', '--reflog'],
    [EVENTS_FOLDER],
  )) {
    for (const { path, before, after } of files.filter((file) => isEventFile(file.path))) {
      const rewritten = REWRITE_TRAILER.test(message)
        ? await eventsInBlob(repo, before[0], path, wanted)
        : [];
      for (const { entry } of rewritten) removedOnPurpose.add(entry.id);
      for (const event of await eventsInBlob(repo, after, path, wanted))
        newest.set(event.entry.id, event);
    }
  }
  const found = [...newest.values()].filter(({ entry }) => !removedOnPurpose.has(entry.id));
  // A leak that was taken out must not come back.
  const secrets = await findSecrets(found.map(({ text }) => unescapeJson(text)));
  const leaks = new Set(secrets.map(({ index }) => index));
  const byPath = groupBy(
    found.filter((_, index) => !leaks.has(index)),
    ({ entry }) => entry.path,
  );
  return [...byPath].map(([path, events]) => ({ path, events, source: "git's history" }));
}

/** From the first place that has any of them: the archive, another branch, or git's history. */
async function findCopies(known: KnownJournal, wanted: ReadonlySet<string>): Promise<Copy[]> {
  const { repo, snapshot } = known.opened;
  const archived = await copiesFromArchive(repo, snapshot, wanted);
  if (archived.length > 0) return archived;
  try {
    const elsewhere = await copiesFromElsewhere(
      repo,
      await foreignReader(known)(),
      wanted,
      known.journal.options.allowSecrets,
    );
    if (elsewhere.length > 0) return elsewhere;
  } catch (error) {
    // The rest of that file is at fault, and the target alone may still do.
    if (!(error instanceof FaultsError)) throw error;
  }
  return copiesFromHistory(repo, wanted);
}

/** Says what it did. It goes round again because what was copied in may have references of its own. */
export async function copyInMissingTargets(repo: LockedRepository): Promise<string[]> {
  const copied = new Set<string>();
  const done: string[] = [];
  for (;;) {
    const opened = await openJournal(repo, await workingSnapshot(repo));
    const journal = await assembleJournal(opened);
    const wanted = unknownIdsOf(journal.keptEntries);
    // A reference to an action that its event does not have is unknown too, and no copy mends that.
    for (const id of [...copied, ...journal.keptEntries.map((entry) => entry.id)])
      wanted.delete(id);
    const copies = wanted.size > 0 ? await findCopies({ opened, journal }, wanted) : [];
    if (copies.length === 0) return done;
    done.push(...(await writeCopies(repo, opened.snapshot, copies)));
    for (const { entry } of copies.flatMap(({ events }) => events)) copied.add(entry.id);
  }
}
