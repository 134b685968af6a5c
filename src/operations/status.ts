import { withEventsFromElsewhere } from '../branches/events-elsewhere.js';
import type { Finding } from '../core/findings.js';
import type { Snapshot } from '../core/snapshot.js';
import { contextOf } from '../journal/event.js';
import { asCondensed, type CondensedJournal, faultsOf } from '../journal/journal.js';
import { type Overlap, overlapsIn } from '../journal/overlap.js';
import { reduceState, type State } from '../journal/state.js';
import { currentPosition } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { readCompleteJournal, readCondensedJournal } from '../store/read-journal.js';

export interface StatusOptions {
  /** Read a commit instead of the working tree. */
  rev?: string;
  /** Add the events of unmerged branches and of sibling worktrees. */
  all?: boolean;
  /** Only count the older validations, which is much quicker. */
  fewValidations?: boolean;
}

export interface Status extends State {
  /** False where there is no journal. */
  exists: boolean;
  events: number;
  /** The context of this worktree. */
  context: string;
  omittedValidations: number;
  /** With `all`. */
  overlaps?: Overlap[];
  findings: Finding[];
}

async function readFor(
  repo: Repository,
  snapshot: Snapshot,
  { all, fewValidations }: StatusOptions,
): Promise<CondensedJournal> {
  if (fewValidations && !all) return readCondensedJournal(repo, snapshot);
  const journal = await readCompleteJournal(repo, snapshot);
  const entries = all
    ? await withEventsFromElsewhere(repo, snapshot, journal.entries)
    : journal.entries;
  return asCondensed({ ...journal, entries, events: entries.length });
}

/** What is open. A journal with faults gives what could be read, and the faults in `findings`. */
export async function status(repo: Repository, options: StatusOptions = {}): Promise<Status> {
  const journal = await readFor(repo, await snapshotAt(repo, options.rev), options);
  const state = reduceState(journal.keptEntries);
  return {
    exists: journal.exists || journal.events > 0,
    events: journal.events,
    context: contextOf(await currentPosition(repo)),
    ...state,
    omittedValidations: journal.omittedValidations,
    overlaps: options.all ? overlapsIn(state) : undefined,
    findings: faultsOf(journal),
  };
}
