// After `mv`, `git commit -a` takes only the removal of a change's folder, and a later commit adds the new one.
// That is still one renaming or archiving, and no proposal.
import { subtract } from '../core/collections.js';
import { CHANGES_FOLDER } from '../core/layout.js';
import { type FileEdits, overlay } from '../core/overlay.js';
import {
  changedFiles,
  filesUnder,
  itemsByName,
  mayDiffer,
  readIfReadable,
  type Snapshot,
} from '../core/snapshot.js';
import { pathIn } from '../history/packages.js';
import type { Transition } from '../history/transition.js';
import { type TransitionSearch, transitionsBetween } from '../history/transitions.js';
import { isPartialClone } from '../repo/partial-clone.js';
import { parentsOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, type TreeMemo } from '../repo/tree.js';

/** How many commits the second half of a move may come after the first. */
const MOST_COMMITS_APART = 5;

type Step = Record<'earlier' | 'later', Snapshot>;

/** The last commit up to `tip` that changed the folder, if it is a recent one. */
async function lastStepIn(
  repo: Repository,
  tip: string,
  folder: string,
): Promise<Step | undefined> {
  const memo: TreeMemo = new Map();
  let commit = tip;
  for (let count = 0; count < MOST_COMMITS_APART; count++) {
    const [parent] = await parentsOf(repo, commit);
    if (!parent) return undefined;
    const earlier = pastSnapshot(repo, parent, memo);
    const later = pastSnapshot(repo, commit, memo);
    if (await mayDiffer(earlier, later, folder)) return { earlier, later };
    commit = parent;
  }
  return undefined;
}

/** The files of the changes that a step removed without putting them elsewhere, and whose names are still free in `after`. */
async function removedChanges(
  { earlier, later }: Step,
  folder: string,
  after: Snapshot,
): Promise<FileEdits> {
  const files: FileEdits = new Map();
  const namesIn = async (side: Snapshot): Promise<string[]> => [
    ...(await itemsByName(side, folder)).keys(),
  ];
  const gone = subtract(await namesIn(earlier), [
    ...(await namesIn(later)),
    ...(await namesIn(after)),
  ]);
  if (gone.length === 0) return files;
  const existing = new Set(await filesUnder(earlier, folder));
  const addsFiles = (await changedFiles(earlier, later, folder)).some(
    (path) => !existing.has(path),
  );
  if (addsFiles) return files;
  for (const path of existing) {
    const isOfGone = gone.some((name) => path.startsWith(`${folder}/${name}/`));
    if (isOfGone) files.set(path, await readIfReadable(earlier, path));
  }
  return files;
}

/** Like `transitionsBetween`, where `before` is the commit `parent`. */
export async function transitionsOnTopOf(
  repo: Repository,
  parent: string | undefined,
  { before, after }: Record<'before' | 'after', Snapshot>,
  search: TransitionSearch,
): Promise<Transition[]> {
  const transitions = await transitionsBetween(before, after, search);
  const proposal = transitions.find(({ tag }) => tag === 'openspec-propose');
  // A hook fetches no old trees.
  if (!proposal || !parent || (repo.isInHook && isPartialClone(repo))) return transitions;
  const folder = pathIn(proposal.package, CHANGES_FOLDER);
  const step = await lastStepIn(repo, parent, folder);
  const removed = step && (await removedChanges(step, folder, after));
  return removed?.size ? transitionsBetween(overlay(before, removed), after, search) : transitions;
}
