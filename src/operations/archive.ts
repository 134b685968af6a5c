import { finishArchiving, moveToArchive } from '../archive/move.js';
import { refuseUnsafeArchive } from '../archive/safety.js';
import { beginReadingElsewhere } from '../branches/events-elsewhere.js';
import { FaultsError, UsageError } from '../core/errors.js';
import type { Snapshot } from '../core/snapshot.js';
import { refreshIfPossible } from '../handoff-file/write.js';
import { archivable } from '../journal/chains.js';
import type { Entry } from '../journal/entry.js';
import { refuseMissing } from '../journal/journal.js';
import { instantOf } from '../journal/timestamp.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { readCompleteJournal } from '../store/read-journal.js';

export interface ArchiveOptions {
  /** `YYYY-MM`: only events from before this month, in UTC. */
  before: string;
  /** Only count them. */
  dryRun?: boolean;
}

function startOfMonth(month: string): number {
  const instant = /^\d{4}-\d\d$/.test(month) ? instantOf(`${month}-01T00:00Z`) : undefined;
  if (instant === undefined)
    throw new UsageError('archive needs --before with a month, such as --before 2026-01');
  return instant;
}

async function choose(repo: Repository, working: Snapshot, cutoff: number): Promise<Entry[]> {
  const finishElsewhere = await beginReadingElsewhere(repo);
  const journal = await readCompleteJournal(repo, working);
  refuseMissing(journal);
  const faults = journal.findings.filter(({ rule }) => rule === 'invalid' || rule === 'duplicate');
  if (faults.length > 0)
    throw new FaultsError('the journal has faults, so nothing was archived', faults);
  const { files } = await finishElsewhere();
  const elsewhere = files.flatMap(({ events }) => events.map(({ entry }) => entry));
  const entries = archivable(journal.entries, cutoff, elsewhere);
  await refuseUnsafeArchive(repo, entries);
  return entries;
}

/** Moves old, closed chains of events to the archive, without changing the state. */
export async function archive(
  repo: Repository,
  { before, dryRun }: ArchiveOptions,
): Promise<{ moved: number }> {
  const cutoff = startOfMonth(before);
  if (dryRun) return { moved: (await choose(repo, await workingSnapshot(repo), cutoff)).length };
  return withWriteLock(repo, async (locked) => {
    const resumed = await finishArchiving(locked);
    const working = await workingSnapshot(locked);
    const moved =
      resumed + (await moveToArchive(locked, working, await choose(locked, working, cutoff)));
    if (moved > 0) await refreshIfPossible(locked);
    return { moved };
  });
}
