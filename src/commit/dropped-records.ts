// The events and history lines that a commit or a rebase has removed, which must not go without a word.
import { type Loss, lossesBetween } from '../checks/losses.js';
import { subtract } from '../core/collections.js';
import { EVENTS_FOLDER } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { listSome, oneLine, plural, shorten } from '../core/text.js';
import { mergeBases, readCommits } from '../repo/commits.js';
import { replaceFile } from '../repo/files.js';
import { withWriteLock } from '../repo/lock.js';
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

export interface Rebase {
  /** The commit that was rebased. */
  start: string;
  onto: string;
  before: Snapshot;
  after: Snapshot;
}

/** The event files that the rebased merge commits had and none of their parents. */
async function filesAddedByMerges(repo: Repository, { start, onto }: Rebase): Promise<Set<string>> {
  const options = ['--merges', '--full-history', '--raw', '-c'];
  const merges = await readCommits(repo, options, [start, `^${onto}`], [EVENTS_FOLDER]);
  const added = merges.flatMap(({ files }) => files.filter(({ before }) => before.length === 0));
  return new Set(added.map(({ path }) => path));
}

/** A rebase leaves merge commits out, and with them events that nobody chose to drop. Returns the files put back. */
async function restoreFromMerges(
  repo: Repository,
  rebase: Rebase,
  losses: readonly Loss[],
): Promise<Set<string>> {
  const restored = new Set<string>();
  const ofMerges = await filesAddedByMerges(repo, rebase);
  const paths = new Set(losses.map(({ path }) => path).filter((path) => ofMerges.has(path)));
  if (paths.size === 0 || repo.isReadOnly) return restored;
  await withWriteLock(repo, async () => {
    const working = await workingSnapshot(repo);
    for (const path of paths) {
      if (await working.read(path)) continue;
      await replaceFile(repo.root, path, await rebase.before.read(path));
      restored.add(path);
    }
  });
  return restored;
}

/** Looks after what the rebased commits had added and the new ones lack. */
export async function lookAfterDropped(repo: Repository, rebase: Rebase): Promise<void> {
  const { start, onto, before, after } = rebase;
  const losses = await lossesBetween(repo, before, after);
  if (losses.length === 0) return;
  const [fork] = await mergeBases(repo, start, onto);
  const upstreams = await lossesBetween(repo, treeSnapshot(repo, fork), after);
  const own = subtract(losses, upstreams, ({ content }) => content);
  if (own.length === 0) return;

  const restored = await restoreFromMerges(repo, rebase, own);
  const stillLost = own.filter(({ path }) => !restored.has(path));
  if (restored.size > 0)
    repo.listener.note(
      `the rebase left out a merge commit with ${plural(own.length - stillLost.length, 'event')}, now back in the working tree; commit that with \`git handoff sync --commit\``,
    );
  await nameLosses(repo, 'the rebase', start, stillLost);
}
