// A branch that is built on one which was squash-merged has that one's event files as its own. If they are archived
// meanwhile, its merge brings them back without whatever closed them, and they read as open.
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { itemsByName, type Snapshot } from '../core/snapshot.js';
import { type Entry, targetOf } from '../journal/entry.js';
import type { CondensedJournal } from '../journal/journal.js';
import { LISTS, reduceState } from '../journal/state.js';
import { copiesFromArchive, type Copy, writeCopies } from '../recording/copy-in.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';

/** Begins the name of a file whose events are open on purpose: see reverted-closers.ts. */
export const REOPENED_PREFIX = 'reopened-';

export function isReopened({ path }: Entry): boolean {
  return path.includes(`/${REOPENED_PREFIX}`);
}

export async function hasArchive(snapshot: Snapshot): Promise<boolean> {
  const months = [...(await itemsByName(snapshot, ARCHIVE_FOLDER)).values()];
  return months.some(({ kind }) => kind === 'folder');
}

/** The archived events that the journal's open ones belong with, and that it lacks. */
async function closersInArchive(
  repo: Repository,
  snapshot: Snapshot,
  journal: CondensedJournal,
): Promise<Copy[]> {
  const state = reduceState(journal.keptEntries);
  const shown = [...LISTS.flatMap((list) => state[list]), ...state.contexts];
  const open = new Set(shown.map(({ ref }) => targetOf(ref)));
  for (const { id } of journal.keptEntries.filter(isReopened)) open.delete(id);
  return copiesFromArchive(repo, snapshot, open);
}

/** For the hooks, which write no event. */
export async function nameReopened(
  repo: Repository,
  snapshot: Snapshot,
  journal: CondensedJournal,
): Promise<void> {
  if (!(await hasArchive(snapshot))) return;
  if ((await closersInArchive(repo, snapshot, journal)).length === 0) return;
  repo.listener.note(
    'some events that read as open are finished and archived; `git handoff repair` copies in what closed them',
  );
}

/** Says what it did. */
export async function copyInClosers(
  repo: LockedRepository,
  known?: CondensedJournal,
): Promise<string[]> {
  const working = await workingSnapshot(repo);
  if (!(await hasArchive(working))) return [];
  const journal = known ?? (await readCondensedJournal(repo, working));
  const copies = await closersInArchive(repo, working, journal);
  return copies.length > 0 ? writeCopies(repo, working, copies) : [];
}
