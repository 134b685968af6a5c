import { initJournal } from '../recording/starter-files.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';

export interface InitOptions {
  /** Write the README, the schema and HANDOFF.md anew, saving the old ones. */
  force?: boolean;
}

/** Creates HANDOFF.md and `.handoff/`, keeping what exists. */
export async function init(
  repo: Repository,
  { force }: InitOptions = {},
): Promise<{ written: string[] }> {
  return { written: await withWriteLock(repo, (locked) => initJournal(locked, force)) };
}
