import { mapInChunks } from '../core/collections.js';
import type { UnreadableFile } from '../core/errors.js';
import { describeProblem } from '../core/findings.js';
import { CHANGES_FOLDER, HANDOFF_FOLDER, PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import type { Transition } from '../history/transition.js';
import { transitionsBetween } from '../history/transitions.js';
import { blobsOf, type Commit, readCommits, shallowCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { fetchMissing } from '../repo/partial-clone.js';
import { changeSnapshots, pastSnapshot, type TreeMemo, treeSnapshot } from '../repo/tree.js';

/** A transition, and where in git's history it happened. */
export interface Occurrence {
  transition: Transition;
  /** The commit that it happened on top of. */
  parent: string | undefined;
  /** Undefined if it is not committed yet. */
  commit?: Commit;
}

export const SNAPSHOT_FILES = `${HANDOFF_FOLDER}/HANDOFF-*`;
const COMMITS_AT_ONCE = 32;

export async function occurrencesBetween(
  repo: Repository,
  parent: string | undefined,
  after: Snapshot,
  before = treeSnapshot(repo, parent),
): Promise<Occurrence[]> {
  const tell = ({ path, problem }: UnreadableFile): void =>
    repo.listener.note(
      `${path}:1: no transition was logged for this file: ${describeProblem(problem)}`,
    );
  return (await transitionsBetween(before, after, tell)).map((transition) => ({
    transition,
    parent,
  }));
}

/** A commit that adds and removes nothing shows all its transitions in the files that it edits, so its trees need not be read. */
function endsOf(
  repo: Repository,
  { oid, parents, files }: Commit,
  memo: TreeMemo,
): [Snapshot, Snapshot] {
  const onlyEdits = files.every(({ before, after }) => before.length > 0 && after);
  return onlyEdits
    ? changeSnapshots(repo, files)
    : [pastSnapshot(repo, parents[0], memo), pastSnapshot(repo, oid, memo)];
}

/** The transitions of each commit that is no merge, parents first. */
export async function occurrencesIn(
  repo: Repository,
  revisions: readonly string[],
): Promise<Occurrence[]> {
  const cutOff = shallowCommits(repo);
  const all = await apparentOccurrencesIn(repo, revisions, [
    CHANGES_FOLDER,
    PLAN_FILE,
    SNAPSHOT_FILES,
  ]);
  return all.filter(({ commit }) => !cutOff.has(commit?.oid ?? ''));
}

/**
 * The transitions under `paths`. Where a clone's history is cut off, the first commit that it has
 * seems to hold all that happened before.
 */
export async function apparentOccurrencesIn(
  repo: Repository,
  revisions: readonly string[],
  paths: readonly string[],
): Promise<Occurrence[]> {
  const commits = await readCommits(
    repo,
    ['--no-merges', '--full-history', '--raw'],
    revisions,
    paths,
  );
  if (!repo.isInHook) await fetchMissing(repo, commits.flatMap(blobsOf));
  let memo: TreeMemo = new Map();
  return (
    await mapInChunks(commits, COMMITS_AT_ONCE, async (commit) => {
      repo.listener.progress(`reading ${commits.length} commits`);
      if (memo.size > 1000) memo = new Map();
      return (await transitionsBetween(...endsOf(repo, commit, memo))).map((transition) => ({
        transition,
        parent: commit.parents[0],
        commit,
      }));
    })
  ).flat();
}
