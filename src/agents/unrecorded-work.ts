// Whether an agent has changed anything since it started, or since its last event. This runs after every
// turn, so it goes by the times of files and never reads the whole journal.
import { dirname, join } from 'node:path';
import { EVENTS_FOLDER, HANDOFF_FILE, isBatch, isInHandoffFolder } from '../core/layout.js';
import { splitLines, textOf } from '../core/text.js';
import type { JournalEvent } from '../journal/event.js';
import { eventValueOf } from '../journal/parse.js';
import { instantOf } from '../journal/timestamp.js';
import { pathsChangedBetween } from '../repo/commits.js';
import { diskSnapshot } from '../repo/disk.js';
import { statOf } from '../repo/files.js';
import { currentPosition, hasCommittedSince } from '../repo/head.js';
import { worktreeName } from '../repo/locate.js';
import type { Repository } from '../repo/repository.js';
import { uncommittedWork } from '../repo/working-tree.js';
import type { Baseline } from './session-notes.js';

export interface SessionWork {
  commit: string | undefined;
  /** Commits that were made here. Switching branches and pulling are no work. */
  hasCommitted: boolean;
  /** Whether something has changed that no event came after. */
  isUnrecorded: boolean;
  /** The files that make it so. A commit can be unrecorded without any. */
  files: string[];
}

const SAME_MOMENT_MS = 50;

export async function takeBaseline(repo: Repository): Promise<Baseline> {
  const at = repo.now().getTime();
  const [position, uncommitted] = await Promise.all([currentPosition(repo), uncommittedWork(repo)]);
  const deleted = uncommitted.filter((path) => !statOf(join(repo.root, path)));
  return { root: repo.root, at, commit: position?.commit ?? undefined, uncommitted, deleted };
}

/** A deleted file has no time of its own, so that of the nearest folder stands in. */
function changeTimeOf(file: string): number {
  return statOf(file)?.ctimeMs ?? changeTimeOf(dirname(file));
}

/** When a file was last changed. Committing it does not touch it, so work that is recorded and then committed stays recorded. */
function changedAt(repo: Repository, path: string, start: Baseline): number {
  const file = join(repo.root, path);
  if (statOf(file)) return changeTimeOf(file);
  // Replacing HANDOFF.md touches the top folder too, and then that says only "since the start".
  const renderedAt = statOf(join(repo.root, HANDOFF_FILE))?.ctimeMs;
  const time = changeTimeOf(file);
  return renderedAt !== undefined && Math.abs(time - renderedAt) < SAME_MOMENT_MS ? start.at : time;
}

/** A claim says nothing of the work, and a pull may bring in the events of others. */
function tellsOfWork(repo: Repository, event: JournalEvent | undefined, since: number): boolean {
  if (!event || event.claim) return false;
  const here = worktreeName(repo.gitFolders);
  const isFromHere = (event.git?.worktree ?? here) === here;
  return isFromHere && (instantOf(String(event.ts)) ?? 0) >= since * 1000;
}

/** When an event was last written in this worktree, if one has been since `since`. */
async function recordedAt(repo: Repository, since: number): Promise<number | undefined> {
  const disk = diskSnapshot(repo.root);
  const months = [new Date(since), repo.now()].map((date) =>
    date.toISOString().slice(0, 'YYYY-MM'.length),
  );
  const times: number[] = [];
  for (const month of new Set(months)) {
    const folder = `${EVENTS_FOLDER}/${month}`;
    for (const { name, kind } of await disk.list(folder)) {
      const path = `${folder}/${name}`;
      const writtenAt = statOf(join(repo.root, path))?.mtimeMs ?? 0;
      if (kind !== 'file' || !isBatch(name) || writtenAt < since) continue;
      const events = splitLines(textOf(await disk.read(path))).map(eventValueOf) as JournalEvent[];
      if (events.some((event) => tellsOfWork(repo, event, since))) times.push(writtenAt);
    }
  }
  return times.length > 0 ? Math.max(...times) : undefined;
}

async function committedWork(
  repo: Repository,
  from: string | undefined,
  to: string,
): Promise<string[]> {
  const paths = from ? await pathsChangedBetween(repo, from, to) : [];
  return paths.filter((path) => path !== HANDOFF_FILE && !isInHandoffFolder(path));
}

export async function workSince(repo: Repository, start: Baseline): Promise<SessionWork> {
  const commit = (await currentPosition(repo))?.commit ?? undefined;
  const hasMoved = commit !== undefined && commit !== start.commit;
  const [uncommitted, hasCommitted] = await Promise.all([
    uncommittedWork(repo),
    hasMoved && hasCommittedSince(repo, start.commit),
  ]);
  const committed = commit && hasCommitted ? await committedWork(repo, start.commit, commit) : [];

  // An agent that has moved to another worktree did not make the commits that it found there.
  const isSamePlace = start.root === repo.root;
  const wasDeleted = new Set(start.deleted);
  const candidates = new Set([
    ...uncommitted,
    ...committed,
    ...(isSamePlace ? start.uncommitted : []),
  ]);
  const changed = [...candidates]
    .filter((path) => !wasDeleted.has(path) || statOf(join(repo.root, path)))
    .map((path) => ({ path, at: changedAt(repo, path, start) }))
    .filter(({ at }) => at >= start.at);
  const hasOwnCommits = hasCommitted && isSamePlace;
  if (changed.length === 0 && !hasOwnCommits)
    return { commit, hasCommitted, isUnrecorded: false, files: [] };

  const recorded = await recordedAt(repo, start.at);
  const files = changed.filter(({ at }) => at >= (recorded ?? 0)).map(({ path }) => path);
  return { commit, hasCommitted, isUnrecorded: recorded === undefined || files.length > 0, files };
}
