// To revert a fix is to reopen its blocker. Where both are archived, git cannot do that, so the blocker
// is copied back without what closed it. That follows it once the fix is applied again.
import { revertedInArchive } from '../archive/reverted-events.js';
import { groupBy } from '../core/collections.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER } from '../core/layout.js';
import { mayDiffer, type Snapshot } from '../core/snapshot.js';
import { withChains } from '../journal/chains.js';
import { type Entry, oldestFirst, targetOf } from '../journal/entry.js';
import { applyReferences } from '../journal/references.js';
import { LISTS, reduceState, refsOf } from '../journal/state.js';
import { monthOf } from '../journal/timestamp.js';
import {
  archivedEventsLacking,
  copiesFromArchive,
  type Copy,
  writeCopies,
} from '../recording/copy-in.js';
import { isMerging, isReplaying } from '../repo/head.js';
import type { LockedRepository } from '../repo/lock.js';
import { isPartialClone } from '../repo/partial-clone.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { hasRevert } from '../repo/reverts.js';
import { treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { entriesUnder, entriesWithIds } from '../store/lookup.js';
import { hasArchive, isReopened, REOPENED_PREFIX } from './archived-closers.js';

function shownRefs(entries: readonly Entry[]): string[] {
  const state = reduceState(applyReferences(entries).entries);
  return LISTS.flatMap((list) => state[list]).flatMap(refsOf);
}

/** The ids of the archived events that would show but for the `reverted` ones, and of those that must go with them. */
function reopenedWithout(archived: readonly Entry[], reverted: ReadonlySet<string>): Set<string> {
  const standing = archived.filter(({ id }) => !reverted.has(id));
  const shownAnyway = new Set(shownRefs(archived));
  const reopened = shownRefs(standing).filter((ref) => !shownAnyway.has(ref));
  const chain = withChains(applyReferences(standing).entries, reopened.map(targetOf));
  for (const id of reverted) chain.delete(id);
  return chain;
}

/** Each file is named by its content, so that two clones which both commit it have no conflict. */
async function copiesToReopen(
  repo: Repository,
  working: Snapshot,
  archived: readonly Entry[],
  reverted: ReadonlySet<string>,
): Promise<Copy[]> {
  const ids = reopenedWithout(archived, reverted);
  const lacking = await archivedEventsLacking(repo, working, archived, ids);
  lacking.sort((a, b) => oldestFirst(a.entry, b.entry));
  return [...groupBy(lacking, ({ entry }) => monthOf(entry.time))].map(([month, events]) => {
    const name = REOPENED_PREFIX + hashOf(events.map(({ text }) => text).join('\n'), 12);
    const path = `${EVENTS_FOLDER}/${month}/${name}.jsonl`;
    return { path, events, source: 'the archive, since what closed it was reverted' };
  });
}

async function copiesToCloseAgain(
  repo: Repository,
  working: Snapshot,
  reapplied: readonly Entry[],
): Promise<Copy[]> {
  const targets = new Set(reapplied.flatMap(({ refs = [] }) => refs.map(targetOf)));
  const reopened = (await entriesWithIds(repo, working, EVENTS_FOLDER, targets)).filter(isReopened);
  return copiesFromArchive(repo, working, new Set(reopened.map(({ id }) => id)));
}

/** A partial clone would have to fetch the reverted commits' files, and so leaves this to a whole one. */
async function mayLookAtReverts(repo: Repository, working: Snapshot): Promise<boolean> {
  if (!repo.inGit || !(await hasArchive(working)) || isPartialClone(repo)) return false;
  return (await commitOf(repo, 'HEAD')) !== undefined;
}

async function copiesAfterReverts(repo: Repository, working: Snapshot): Promise<Copy[]> {
  const { reverted, reapplied } = await revertedInArchive(repo, working);
  if (reverted.size + reapplied.size === 0) return [];
  const archived = await entriesUnder(repo, working, ARCHIVE_FOLDER);
  const closers = archived.filter(({ id }) => reapplied.has(id) && !reverted.has(id));
  return [
    ...(await copiesToReopen(repo, working, archived, reverted)),
    ...(await copiesToCloseAgain(repo, working, closers)),
  ];
}

/** Says what it did. It can wait until git has finished a merge or a rebase, which a new render would stop. */
export async function followReverts(repo: LockedRepository): Promise<string[]> {
  if (isReplaying(repo) || (await isMerging(repo))) return [];
  const working = await workingSnapshot(repo);
  if (!(await mayLookAtReverts(repo, working))) return [];
  const copies = await copiesAfterReverts(repo, working);
  return copies.length > 0 ? writeCopies(repo, working, copies) : [];
}

/** For the hooks, which write no event. `after` is what the commit `start` has become. */
export async function nameReverted(
  repo: Repository,
  start: string | undefined,
  after: Snapshot,
): Promise<void> {
  if (!start || !(await mayLookAtReverts(repo, after))) return;
  const hasNewArchive = await mayDiffer(treeSnapshot(repo, start), after, ARCHIVE_FOLDER);
  if (!hasNewArchive && !(await hasRevert(repo, ['HEAD', `^${start}`]))) return;
  if ((await copiesAfterReverts(repo, await workingSnapshot(repo))).length === 0) return;
  repo.listener.note(
    'a reverted commit had events that are archived, so what is open is out of date; `git handoff repair` mends that',
  );
}
