import { mapInChunks } from '../core/collections.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import type { Entry } from '../journal/entry.js';
import { parseBatch } from '../journal/parse.js';
import { applyReferences } from '../journal/references.js';
import { commitGraph, diffCommits, mergeBases } from '../repo/commits.js';
import { diskSnapshot } from '../repo/disk.js';
import { commitOf, listRefs } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { changeSnapshots, treeSnapshot } from '../repo/tree.js';
import { uncommittedEventFiles } from '../repo/working-tree.js';
import { type Worktree, worktreesOf } from '../repo/worktrees.js';
import { entriesUnder, entriesWithIds } from '../store/lookup.js';

/** Only what `after` adds, so that an event which was reverted or archived here does not come back from an older branch. */
async function addedEntries(
  before: Snapshot,
  after: Snapshot,
  paths: readonly string[],
): Promise<Entry[]> {
  const entriesOf = async (snapshot: Snapshot, path: string): Promise<Entry[]> =>
    parseBatch(path, (await snapshot.read(path).catch(ignoreUnreadable)) ?? Buffer.alloc(0))
      .entries;
  return (
    await mapInChunks(paths.filter(isEventFile), 256, async (path) => {
      const old = new Set((await entriesOf(before, path)).map((entry) => entry.id));
      return (await entriesOf(after, path)).filter((entry) => !old.has(entry.id));
    })
  ).flat();
}

/** Where each unmerged commit's history meets `head`'s. One walk answers for thousands of branches. */
async function meetingPoints(
  repo: Repository,
  head: string | undefined,
  tips: readonly string[],
): Promise<Map<string, string[]>> {
  const points = new Map<string, string[]>();
  for (const [commit, parents] of await commitGraph(repo, tips, head ? [head] : [])) {
    // Two are enough to tell that git must be asked which is the merge base.
    points.set(
      commit,
      [...new Set(parents.flatMap((parent) => points.get(parent) ?? [parent]))].slice(0, 2),
    );
  }
  return points;
}

async function branchEntries(repo: Repository, worktrees: readonly Worktree[]): Promise<Entry[]> {
  const head = await commitOf(repo, 'HEAD');
  const branches = (await listRefs(repo, ['refs/heads'])).map(({ commit }) => commit);
  const tips = [...new Set([...branches, ...worktrees.map(({ commit }) => commit ?? '')])].filter(
    Boolean,
  );
  const points =
    tips.length > 0 ? await meetingPoints(repo, head, tips) : new Map<string, string[]>();
  repo.listener.progress(`reading ${tips.length} branches`);
  const forks = await mapInChunks(
    tips.filter((tip) => points.has(tip)),
    4,
    async (tip) => {
      const met = points.get(tip) ?? [];
      return { tip, base: (head && met.length > 1 ? await mergeBases(repo, head, tip) : met)[0] };
    },
  );
  const changes = await diffCommits(
    repo,
    forks.flatMap(({ tip, base }) => (base ? [{ commit: tip, base }] : [])),
    EVENTS_FOLDER,
  );
  const related = await mapInChunks(changes, 64, ({ files }) =>
    addedEntries(
      ...changeSnapshots(repo, files),
      files.map(({ path }) => path),
    ),
  );
  const unrelated = await mapInChunks(
    forks.filter(({ base }) => !base),
    4,
    ({ tip }) => entriesUnder(repo, treeSnapshot(repo, tip), EVENTS_FOLDER),
  );
  return [...related, ...unrelated].flat();
}

async function uncommittedEntries(
  repo: Repository,
  { repo: sibling, commit }: Worktree,
): Promise<Entry[]> {
  if (!sibling || sibling.gitFolders.own === repo.gitFolders.own) return [];
  return addedEntries(
    treeSnapshot(repo, commit),
    diskSnapshot(sibling.root),
    await uncommittedEventFiles(sibling),
  );
}

/** `own`, a complete journal's entries, with the events of unmerged local branches and of sibling worktrees, committed or not. */
export async function withEventsFromElsewhere(
  repo: Repository,
  snapshot: Snapshot,
  own: readonly Entry[],
): Promise<Entry[]> {
  if (!repo.inGit) return [...own];
  const worktrees = await worktreesOf(repo);
  const found = [
    await branchEntries(repo, worktrees),
    ...(await mapInChunks(worktrees, 4, (worktree) => uncommittedEntries(repo, worktree))),
  ].flat();
  const elsewhere = new Map(found.map((entry) => [entry.id, entry]));
  for (const { id } of own) elsewhere.delete(id);
  for (const { id } of await entriesWithIds(
    repo,
    snapshot,
    ARCHIVE_FOLDER,
    new Set(elsewhere.keys()),
  ))
    elsewhere.delete(id);
  return applyReferences([...own, ...elsewhere.values()]).entries;
}
