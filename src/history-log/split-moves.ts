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
  type SnapshotPair,
} from '../core/snapshot.js';
import { withLf } from '../core/text.js';
import { pathIn } from '../history/packages.js';
import type { Transition } from '../history/transition.js';
import { type TransitionSearch, transitionsBetween } from '../history/transitions.js';
import { cutOffCommits } from '../repo/cut-off.js';
import { parentsOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, type TreeMemo } from '../repo/tree.js';

/** How many commits the second half of a move may come after the first. */
const MOST_COMMITS_APART = 5;

const PROPOSAL = '/proposal.md';

type Step = Record<'earlier' | 'later', Snapshot>;

/** The last commit up to `tip` that changed the folder, if it is a recent one. */
export async function lastStepIn(
  repo: Repository,
  tip: string,
  folder: string,
): Promise<Step | 'out of sight' | undefined> {
  const memo: TreeMemo = new Map();
  const cutOff = await cutOffCommits(repo);
  let commit = tip;
  for (let count = 0; count < MOST_COMMITS_APART; count++) {
    if (cutOff.has(commit)) return 'out of sight';
    const [parent] = await parentsOf(repo, commit);
    if (!parent) return undefined;
    const earlier = pastSnapshot(repo, parent, memo);
    const later = pastSnapshot(repo, commit, memo);
    if (await mayDiffer(earlier, later, folder)) return { earlier, later };
    commit = parent;
  }
  return undefined;
}

/** The folders of the changes that a step has removed, unless it added files, as a whole move does. */
async function removedChanges({ earlier, later }: Step, folder: string): Promise<string[]> {
  const namesIn = async (side: Snapshot): Promise<string[]> => [
    ...(await itemsByName(side, folder)).keys(),
  ];
  const gone = subtract(await namesIn(earlier), await namesIn(later));
  if (gone.length === 0) return [];
  const existing = new Set(await filesUnder(earlier, folder));
  const changed = await changedFiles(earlier, later, folder);
  return changed.every((path) => existing.has(path)) ? gone.map((name) => `${folder}/${name}`) : [];
}

/** The files of those removed changes that are back under another name. Tasks alone are too much alike to tell that. */
async function filesOfMoved(
  step: Step,
  folder: string,
  { before, after }: SnapshotPair,
): Promise<FileEdits> {
  const files: FileEdits = new Map();
  const removed = await removedChanges(step, folder);
  if (removed.length === 0) return files;
  const arrived = (await changedFiles(before, after, folder)).filter((path) =>
    path.endsWith(PROPOSAL),
  );
  const proposals = await Promise.all(
    arrived.map(async (path) => withLf(await readIfReadable(after, path))),
  );
  for (const change of removed) {
    const proposal = await readIfReadable(step.earlier, change + PROPOSAL);
    const isBack = proposal ? proposals.includes(withLf(proposal)) : arrived.length === 0;
    const hasSameName = (await itemsByName(after, change)).size > 0;
    if (!isBack || hasSameName) continue;
    for (const path of await filesUnder(step.earlier, change))
      files.set(path, await readIfReadable(step.earlier, path));
  }
  return files;
}

/** Like `transitionsBetween`, where `before` is the commit `parent`. */
export async function transitionsOnTopOf(
  repo: Repository,
  parent: string | undefined,
  { before, after }: SnapshotPair,
  search: TransitionSearch,
): Promise<Transition[]> {
  const transitions = await transitionsBetween(before, after, search);
  const proposal = transitions.find(({ tag }) => tag === 'openspec-propose');
  if (!proposal || !parent) return transitions;
  const folder = pathIn(proposal.package, CHANGES_FOLDER);
  const step = await lastStepIn(repo, parent, folder);
  if (!step || step === 'out of sight') return transitions;
  const moved = await filesOfMoved(step, folder, { before, after });
  return moved.size > 0 ? transitionsBetween(overlay(before, moved), after, search) : transitions;
}
