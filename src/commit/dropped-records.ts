// The events and history lines that a commit or a rebase has removed, which must not go without a word.
import { type Loss, lossesBetween } from '../checks/losses.js';
import { subtract } from '../core/collections.js';
import { EVENTS_FOLDER } from '../core/layout.js';
import type { Snapshot, SnapshotPair } from '../core/snapshot.js';
import { listSome, oneLine, plural, shorten } from '../core/text.js';
import { commitGraph, readCommits } from '../repo/commits.js';
import { replaceFile } from '../repo/files.js';
import { commitsToReplay } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import { listRefs } from '../repo/refs.js';
import { formerRemoteTips } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { maskSecrets } from '../secrets/scan.js';

const LOSSES_SPELLED_OUT = 20;

/** `cause` is what has removed them from the commit `earlier`, such as "this commit". */
export async function nameLosses(
  repo: Repository,
  cause: string,
  earlier: string | undefined,
  losses: readonly Loss[],
): Promise<void> {
  if (losses.length === 0) return;
  const spelledOut = losses.slice(0, LOSSES_SPELLED_OUT);
  const texts = await maskSecrets(spelledOut.map(({ text }) => text));
  spelledOut.forEach(({ name }, index) => {
    repo.listener.note(`${cause} removes ${name}: ${shorten(oneLine(texts[index] ?? ''), 200)}`);
  });
  const otherNames = losses.slice(LOSSES_SPELLED_OUT).map(({ name }) => name);
  if (otherNames.length > 0) repo.listener.note(`it also removes ${listSome(otherNames, 100)}`);
  repo.listener.note(`\`git diff HEAD ${earlier?.slice(0, 12)} -- .handoff\` shows what was there`);
}

/** The commits of `start` that no branch has any more, and that no remote is known to have had. */
async function orphansOf(repo: Repository, start: string): Promise<string[]> {
  const tips = (await listRefs(repo)).map(({ commit }) => commit);
  const elsewhere = ['HEAD', ...tips, ...(await formerRemoteTips(repo))];
  return [...(await commitGraph(repo, [start], elsewhere)).keys()];
}

/**
 * The commits below those that were rebased: the steps, whatever came after them, and the orphans. That is not all which
 * `start` has and the new base lacks: `--onto` cuts off another branch's commits, and a pull those that a forced push has purged.
 */
async function basesOfReplayed(repo: Repository, start: string): Promise<string[] | undefined> {
  const replayed = new Set([...(await commitsToReplay(repo)), ...(await orphansOf(repo, start))]);
  const graph = await commitGraph(repo, [start], ['HEAD']);
  const own = new Set<string>();
  for (const [commit, parents] of graph) {
    if (replayed.has(commit) || parents.some((parent) => own.has(parent))) own.add(commit);
  }
  const parents = new Set([...own].flatMap((commit) => graph.get(commit) ?? []));
  return own.size > 0 ? [...parents].filter((parent) => !own.has(parent)) : undefined;
}

/** The event files that merge commits had and none of their parents. */
async function filesAddedByMerges(
  repo: Repository,
  revisions: readonly string[],
): Promise<Set<string>> {
  const options = ['--merges', '--full-history', '--raw', '-c'];
  const merges = await readCommits(repo, options, revisions, [EVENTS_FOLDER]);
  const added = merges.flatMap(({ files }) => files.filter(({ before }) => before.length === 0));
  return new Set(added.map(({ path }) => path));
}

/** Puts files back into the working tree, where it has none of that name. Returns those. */
async function restore(
  repo: Repository,
  from: Snapshot,
  paths: ReadonlySet<string>,
): Promise<Set<string>> {
  const restored = new Set<string>();
  if (paths.size === 0 || repo.isReadOnly) return restored;
  await withWriteLock(repo, async () => {
    const working = await workingSnapshot(repo);
    for (const path of paths) {
      if (await working.read(path)) continue;
      await replaceFile(repo.root, path, await from.read(path));
      restored.add(path);
    }
  });
  return restored;
}

/** Looks after what the rebased commits, up to `start`, had added and the new ones lack. */
export async function lookAfterDropped(
  repo: Repository,
  start: string,
  { before, after }: SnapshotPair,
): Promise<void> {
  let own = await lossesBetween(repo, before, after);
  const bases = own.length > 0 ? await basesOfReplayed(repo, start) : undefined;
  if (!bases) return;
  for (const base of bases) {
    const ofBase = await lossesBetween(repo, treeSnapshot(repo, base), after);
    own = subtract(own, ofBase, ({ content }) => content);
  }

  // A rebase leaves merge commits out, and with them events that nobody chose to drop.
  const ofMerges = await filesAddedByMerges(repo, [start, '--not', ...bases]);
  const paths = own.map(({ path }) => path).filter((path) => ofMerges.has(path));
  const restored = await restore(repo, before, new Set(paths));
  const stillLost = own.filter(({ path }) => !restored.has(path));
  if (restored.size > 0)
    repo.listener.note(
      `the rebase left out a merge commit with ${plural(own.length - stillLost.length, 'event')}, now back in the working tree; commit that with \`git handoff sync --commit\``,
    );
  await nameLosses(repo, 'the rebase', start, stillLost);
}
