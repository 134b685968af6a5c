// To revert a fix is to reopen its blocker. But if both were archived, earlier or on another branch, the revert
// finds no line to remove, and the blocker stays closed. So it is brought back from the archive, without what closed it.
import { groupBy } from '../core/collections.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { plural } from '../core/text.js';
import { withChains } from '../journal/chains.js';
import { type Entry, oldestFirst, targetOf } from '../journal/entry.js';
import { parseBatch } from '../journal/parse.js';
import { applyReferences } from '../journal/references.js';
import { LISTS, reduceState, refsOf } from '../journal/state.js';
import { monthOf } from '../journal/timestamp.js';
import { type Copy, writeCopies } from '../recording/copy-in.js';
import { blobsOf, readCommits } from '../repo/commits.js';
import { type LockedRepository, withWriteLock } from '../repo/lock.js';
import { fetchMissing, isPartialClone } from '../repo/partial-clone.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { type Revert, standingReverts } from '../repo/reverts.js';
import { changeSnapshots, pastSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { entriesUnder, entriesWithIds } from '../store/lookup.js';
import { storedLines } from '../store/stored-lines.js';
import { hasArchive, REOPENED_PREFIX } from './archived-closers.js';

async function idsIn(snapshot: Snapshot, paths: readonly string[]): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const path of paths) {
    const bytes = await readIfReadable(snapshot, path);
    for (const { id } of bytes ? parseBatch(path, bytes).entries : []) ids.add(id);
  }
  return ids;
}

/** The archived events that a revert meant to remove. Not those that it kept on purpose, or that came back after it. */
async function revertedInArchive(
  repo: Repository,
  working: Snapshot,
  { oid, target }: Revert,
  tips: readonly string[],
): Promise<string[]> {
  const paths = target.files.map(({ path }) => path).filter(isEventFile);
  const [before, after] = changeSnapshots(repo, target.files);
  const added = await idsIn(after, paths);
  for (const id of await idsIn(before, paths)) added.delete(id);
  const archived = await entriesWithIds(repo, working, ARCHIVE_FOLDER, added);
  if (archived.length === 0) return [];

  const later = await readCommits(repo, ['--ancestry-path'], [...tips, `^${oid}`], paths);
  const reverted = new Set(archived.map(({ id }) => id));
  for (const commit of [oid, ...later.map((each) => each.oid)]) {
    for (const id of await idsIn(pastSnapshot(repo, commit), paths)) reverted.delete(id);
  }
  return [...reverted];
}

function shownRefs(entries: readonly Entry[]): string[] {
  const state = reduceState(applyReferences(entries).entries);
  return LISTS.flatMap((list) => state[list]).flatMap(refsOf);
}

/** The archived events that would show but for the `reverted` ones, and those that must go with them. */
function reopenedWithout(archived: readonly Entry[], reverted: ReadonlySet<string>): Entry[] {
  const standing = archived.filter(({ id }) => !reverted.has(id));
  const shownAnyway = new Set(shownRefs(archived));
  const reopened = shownRefs(standing).filter((ref) => !shownAnyway.has(ref));
  const chain = withChains(applyReferences(standing).entries, reopened.map(targetOf));
  return standing.filter(({ id }) => chain.has(id));
}

/** Each file is named by its content, so that two clones which both bring it back have no conflict. */
async function copiesOf(working: Snapshot, entries: readonly Entry[]): Promise<Copy[]> {
  const lines = await storedLines(working, entries);
  const byMonth = groupBy(entries.toSorted(oldestFirst), ({ time }) => monthOf(time));
  return [...byMonth].map(([month, inMonth]) => {
    const events = inMonth.map((entry) => ({ entry, text: lines.get(entry) ?? '' }));
    const name = REOPENED_PREFIX + hashOf(events.map(({ text }) => text).join('\n'), 12);
    const path = `${EVENTS_FOLDER}/${month}/${name}.jsonl`;
    return { path, events, source: 'the archive, since what closed it was reverted' };
  });
}

/** Where to look for reverts: in the history of `tips`, and with `since`, only in what that commit lacks. */
export interface RevertSearch {
  tips: readonly string[];
  since?: string | undefined;
}

async function findReopened(
  repo: Repository,
  working: Snapshot,
  { tips, since }: RevertSearch,
): Promise<Copy[]> {
  if (!(await hasArchive(working))) return [];
  const reverts = await standingReverts(repo, since ? [...tips, `^${since}`] : tips, EVENTS_FOLDER);
  await fetchMissing(
    repo,
    reverts.flatMap(({ target }) => blobsOf(target)),
  );
  const reverted = new Set<string>();
  for (const revert of reverts) {
    for (const id of await revertedInArchive(repo, working, revert, tips)) reverted.add(id);
  }
  if (reverted.size === 0) return [];

  const reopened = reopenedWithout(await entriesUnder(repo, working, ARCHIVE_FOLDER), reverted);
  const lacking = new Map(reopened.map((entry) => [entry.id, entry]));
  for (const { id } of await entriesWithIds(repo, working, EVENTS_FOLDER, new Set(lacking.keys())))
    lacking.delete(id);
  return copiesOf(working, [...lacking.values()]);
}

/** Says what it did. */
export async function bringBackReopened(
  repo: LockedRepository,
  search: RevertSearch = { tips: ['HEAD'] },
): Promise<string[]> {
  if (!repo.inGit || !(await commitOf(repo, 'HEAD'))) return [];
  const working = await workingSnapshot(repo);
  const copies = await findReopened(repo, working, search);
  return copies.length > 0 ? writeCopies(repo, working, copies) : [];
}

/** For the hooks. A partial clone lacks the reverted commits' files, which a hook does not fetch. */
export async function lookAfterReopened(
  repo: Repository,
  search: RevertSearch,
  { mayWrite }: { mayWrite: boolean },
): Promise<void> {
  if (isPartialClone(repo)) return;
  const copies = await findReopened(repo, await workingSnapshot(repo), search);
  if (copies.length === 0) return;
  const count = copies.flatMap(({ events }) => events).length;
  const news = `a revert reopens ${plural(count, 'archived event')}`;
  if (!mayWrite || repo.isReadOnly)
    return repo.listener.note(`${news}; \`git handoff repair\` brings that back`);
  await withWriteLock(repo, (locked) => bringBackReopened(locked, search));
  repo.listener.note(
    `${news}, now back in the working tree; commit that with \`git handoff sync --commit\``,
  );
}
