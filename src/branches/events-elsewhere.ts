// Finds the events that other branches and sibling worktrees have added.
import { Cache } from '../cache/cache.js';
import { mapInChunks, memoize } from '../core/collections.js';
import { errorMessage } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { ignoreUnreadable, readIfReadable } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import type { Entry } from '../journal/entry.js';
import { parseBatch } from '../journal/parse.js';
import { diskSnapshot } from '../repo/disk.js';
import { fetchMissing, isPartialClone } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
import { readPastBlob, treeSnapshot } from '../repo/tree.js';
import { uncommittedEvents } from '../repo/uncommitted-events.js';
import { type Worktree, worktreesOf } from '../repo/worktrees.js';
import { type BranchTip, branchTips, changesOfBranches, contextOfWorktree } from './tips.js';

/** A version of an event file, and the events in it that its branch has added. */
export interface FileElsewhere {
  path: string;
  /** Where its bytes are: in a blob, or on the disk of the worktree at `root`. */
  source: { blob: string } | { root: string };
  branches: string[];
  events: { entry: Entry; text: string }[];
}

export interface Elsewhere {
  files: FileElsewhere[];
  tips: BranchTip[];
}

/** Only what `after` adds, so that an event which was reverted or archived here does not come back from an older branch. */
function addedEvents(
  path: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
): FileElsewhere['events'] {
  if (!after) return [];
  const old = new Set(before && parseBatch(path, before).entries.map(({ id }) => id));
  const lines = splitLines(textOf(after));
  const added = parseBatch(path, after).entries.filter(({ id }) => !old.has(id));
  return added.map((entry) => ({ entry, text: lines[entry.line - 1] ?? '' }));
}

async function readBranchFiles(
  repo: Repository,
  head: string | undefined,
  tips: readonly BranchTip[],
): Promise<FileElsewhere[]> {
  repo.listener.progress(`reading ${tips.length} branches`);
  // Branches that are ahead of us share most of their new files, so each version is read once.
  const versions = new Map<
    string,
    { path: string; before: string | undefined; blob: string; branches: Set<string> }
  >();
  const changes = await changesOfBranches(
    repo,
    head,
    tips.map(({ commit }) => commit),
    EVENTS_FOLDER,
  );
  for (const { commit, branch } of tips) {
    for (const {
      path,
      before: [before],
      after: blob,
    } of changes.get(commit) ?? []) {
      if (!blob || !isEventFile(path)) continue;
      const version = memoize(versions, `${before} ${blob} ${path}`, () => ({
        path,
        before,
        blob,
        branches: new Set<string>(),
      }));
      version.branches.add(branch);
    }
  }
  if (!repo.isInHook)
    await fetchMissing(
      repo,
      [...versions.values()].flatMap(({ before, blob }) => (before ? [before, blob] : [blob])),
    );
  return mapInChunks([...versions.values()], 256, async ({ path, before, blob, branches }) => {
    const read = async (oid: string | undefined): Promise<Buffer | undefined> =>
      oid ? readPastBlob(repo, oid, path).catch(ignoreUnreadable) : undefined;
    const [was, is] = await Promise.all([read(before), read(blob)]);
    return { path, source: { blob }, branches: [...branches], events: addedEvents(path, was, is) };
  });
}

/** The answer depends on nothing but the commits, so it is kept until one of them moves. */
async function branchFiles(
  repo: Repository,
  head: string | undefined,
  tips: readonly BranchTip[],
): Promise<FileElsewhere[]> {
  const cache = new Cache(repo, 'branches');
  // A hook leaves out what a partial clone lacks.
  const isPartial = repo.isInHook && isPartialClone(repo);
  const commits = hashOf(JSON.stringify([head, tips, isPartial]));
  const cached = cache.read<{ commits: string; files: FileElsewhere[] }>('events');
  if (cached?.commits === commits) return cached.files;
  const files = await readBranchFiles(repo, head, tips);
  cache.write('events', { commits, files });
  return files;
}

async function uncommittedFiles(
  repo: Repository,
  worktree: Worktree,
  sibling: Repository,
): Promise<FileElsewhere[]> {
  const disk = diskSnapshot(sibling.root);
  const committed = treeSnapshot(repo, worktree.commit);
  const changes = await uncommittedEvents(sibling);
  return mapInChunks(changes, 256, async ({ path, isNew }) => {
    const before = isNew ? undefined : await readIfReadable(committed, path);
    const events = addedEvents(path, before, await readIfReadable(disk, path));
    return {
      path,
      source: { root: sibling.root },
      branches: [contextOfWorktree(worktree)],
      events,
    };
  });
}

/** One broken worktree must not hide the others. */
async function siblingFiles(repo: Repository, worktree: Worktree): Promise<FileElsewhere[]> {
  const sibling = worktree.repo;
  if (!sibling || sibling.gitFolders.own === repo.gitFolders.own) return [];
  try {
    return await uncommittedFiles(repo, worktree, sibling);
  } catch (error) {
    repo.listener.note(
      `the uncommitted events in ${sibling.root} are left out: ${errorMessage(error)}`,
    );
    return [];
  }
}

/**
 * Sets git looking at the sibling worktrees, and returns the function that finishes the job. The caller can read its
 * own journal meanwhile. Branches are read last, so that an event which is being committed just now is seen one way or the other.
 */
export async function beginReadingElsewhere(repo: Repository): Promise<() => Promise<Elsewhere>> {
  if (!repo.inGit) return async () => ({ files: [], tips: [] });
  const worktrees = await worktreesOf(repo);
  const uncommitted = mapInChunks(worktrees, 4, (worktree) => siblingFiles(repo, worktree));
  // Lets the processes start before the caller's work takes the thread.
  await new Promise(setImmediate);
  return async () => {
    const inWorktrees = (await uncommitted).flat();
    const hasDetached = worktrees.some(({ branch }) => !branch);
    const { head, tips } = await branchTips(
      repo,
      hasDetached ? await worktreesOf(repo) : worktrees,
    );
    return { files: [...(await branchFiles(repo, head, tips)), ...inWorktrees], tips };
  };
}
