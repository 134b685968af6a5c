import type { Entry } from '../journal/entry.js';
import { isSameAgent } from '../journal/event.js';
import { branchesLeftSince } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';

export type Worker = Pick<Entry, 'agent' | 'session' | 'context' | 'worktree'>;

/** Whether `earlier` was written by this same agent session, here or on a branch that this worktree has since left. */
export async function isSameWorker(
  repo: Repository,
  worker: Worker,
  earlier: Entry,
): Promise<boolean> {
  const bothHaveSessions = worker.session !== undefined && earlier.session !== undefined;
  const isSameSession = bothHaveSessions
    ? worker.session === earlier.session
    : isSameAgent(worker.agent, earlier.agent);
  if (!isSameSession) return false;
  if (worker.context === earlier.context) return true;
  if (worker.worktree !== earlier.worktree || !repo.inGit) return false;
  // Every clone's first worktree is called `main`, so without a session id it takes more to tell.
  return bothHaveSessions || (await branchesLeftSince(repo, earlier.time)).has(earlier.context);
}

export async function writtenBy(
  repo: Repository,
  worker: Worker,
  entries: readonly Entry[],
): Promise<Entry[]> {
  const own: Entry[] = [];
  for (const entry of entries) {
    if (await isSameWorker(repo, worker, entry)) own.push(entry);
  }
  return own;
}
