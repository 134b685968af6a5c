import type { UnreadableFile } from '../core/errors.js';
import { CHANGES_FOLDER, HANDOFF_FOLDER, PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import type { Transition } from '../history/transition.js';
import { transitionsBetween } from '../history/transitions.js';
import { type Commit, readCommits, shallowCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { type TreeMemo, treeSnapshot } from '../repo/tree.js';

/** A transition, and where in git's history it happened. */
export interface Occurrence {
  transition: Transition;
  /** The commit that it happened on top of. */
  parent: string | undefined;
  /** Undefined if it is not committed yet. */
  commit?: Commit;
}

export const SNAPSHOT_FILES = `${HANDOFF_FOLDER}/HANDOFF-*`;
const COMMITS_AT_ONCE = 200;

export async function occurrencesBetween(repo: Repository, parent: string | undefined, after: Snapshot, before = treeSnapshot(repo, parent)): Promise<Occurrence[]> {
  const tell = ({ path, reason }: UnreadableFile): void => repo.listener.note(`${path}:1: no transition was logged for this file: ${reason}`);
  return (await transitionsBetween(before, after, tell)).map((transition) => ({ transition, parent }));
}

/** The transitions of each commit that is no merge, parents first. `paths` narrows the commits that are looked at. */
export async function occurrencesIn(repo: Repository, revisions: readonly string[], paths: readonly string[] = [CHANGES_FOLDER, PLAN_FILE, SNAPSHOT_FILES]): Promise<Occurrence[]> {
  const cutOff = shallowCommits(repo);
  const commits = (await readCommits(repo, ['--no-merges', '--full-history'], revisions, paths)).filter(({ oid }) => !cutOff.has(oid));
  const occurrences: Occurrence[][] = [];
  for (let start = 0; start < commits.length; start += COMMITS_AT_ONCE) {
    repo.listener.progress(`reading commit ${start + 1} of ${commits.length}`);
    const memo: TreeMemo = new Map();
    occurrences.push(...await Promise.all(commits.slice(start, start + COMMITS_AT_ONCE).map(async (commit) => {
      const [parent] = commit.parents;
      const transitions = await transitionsBetween(treeSnapshot(repo, parent, memo), treeSnapshot(repo, commit.oid, memo));
      return transitions.map((transition) => ({ transition, parent, commit }));
    })));
  }
  return occurrences.flat();
}
