import type { Snapshot } from '../core/snapshot.js';
import type { Occurrence } from '../history-log/occurrences.js';
import type { CondensedJournal } from '../journal/journal.js';

/** The commit that git is about to make. What pre-commit adds to it is derived from the index, never from the working tree. */
export interface PendingCommit {
  head: Snapshot;
  index: Snapshot;
  working: Snapshot;
  /** The index's journal. */
  journal: CondensedJournal;
  /** Whether the commit adds events, which shows that they are not git-ignored. */
  addsEvents: boolean;
  /** Whether git saw no change before `commit -a` took the new events. Unless it is amending, it will give up. */
  looksEmpty: boolean;
  occurrences: Occurrence[];
}
