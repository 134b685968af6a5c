import { mapInChunks } from '../core/collections.js';
import type { UnreadableFile } from '../core/errors.js';
import { describeProblem } from '../core/findings.js';
import {
  ARCHIVE_FOLDER,
  atAnyDepth,
  CHANGES_FOLDER,
  EVENTS_FOLDER,
  HANDOFF_FOLDER,
  PLAN_FILE,
} from '../core/layout.js';
import { OBJECT_FAMILY, type Snapshot } from '../core/snapshot.js';
import { packagesOf } from '../history/packages.js';
import type { Transition } from '../history/transition.js';
import { transitionsBetween } from '../history/transitions.js';
import { blobsOf, type Commit, readCommits, shallowCommits } from '../repo/commits.js';
import { mayHaveSchemas, userSchemasOf, workingPackages } from '../repo/openspec.js';
import { fetchMissing } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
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
const ALL_SOURCES = [
  atAnyDepth(`${CHANGES_FOLDER}/**`),
  atAnyDepth(PLAN_FILE),
  SNAPSHOT_FILES,
  // Git would otherwise search these large folders for an `openspec/` in every commit.
  `:(exclude)${EVENTS_FOLDER}`,
  `:(exclude)${ARCHIVE_FOLDER}`,
];
const COMMITS_AT_ONCE = 32;

/** The transitions from a commit to the index, the working tree or a later commit. */
export async function occurrencesBetween(
  repo: Repository,
  parent: string | undefined,
  after: Snapshot,
  before = treeSnapshot(repo, parent),
): Promise<Occurrence[]> {
  const reported = new Set<string>();
  function onUnreadable({ path, problem }: UnreadableFile): void {
    if (reported.has(path)) return;
    reported.add(path);
    repo.listener.note(
      `${path}:1: no transition was logged for this file: ${describeProblem(problem)}`,
    );
  }

  const isOnDisk = after.family !== OBJECT_FAMILY;
  const transitions = await transitionsBetween(before, after, {
    packages: isOnDisk ? await workingPackages(repo) : undefined,
    userSchemas: userSchemasOf(repo),
    onUnreadable,
  });
  return transitions.map((transition) => ({ transition, parent }));
}

/**
 * Whether the files that the commit edits show all its transitions, so that its trees need not be
 * read. They do unless it adds or removes one, or a schema may spread the tasks over other files.
 */
async function editsTellAll(
  repo: Repository,
  { oid, files }: Commit,
  packages: readonly string[],
): Promise<boolean> {
  const onlyEdits = files.every(({ before, after }) => before.length > 0 && after);
  if (!onlyEdits || userSchemasOf(repo).size > 0) return false;
  const answers = await Promise.all(packages.map((folder) => mayHaveSchemas(repo, oid, folder)));
  return !answers.includes(true);
}

async function occurrencesOf(
  repo: Repository,
  commit: Commit,
  memo: TreeMemo,
): Promise<Occurrence[]> {
  const [parent] = commit.parents;
  const packages = packagesOf(commit.files.map(({ path }) => path));
  const [before, after] = (await editsTellAll(repo, commit, packages))
    ? changeSnapshots(repo, commit.files)
    : [pastSnapshot(repo, parent, memo), pastSnapshot(repo, commit.oid, memo)];
  const userSchemas = userSchemasOf(repo);
  const transitions = await transitionsBetween(before, after, { packages, userSchemas });
  return transitions.map((transition) => ({ transition, parent, commit }));
}

/** The transitions of each commit that is no merge, parents first. */
export async function occurrencesIn(
  repo: Repository,
  revisions: readonly string[],
): Promise<Occurrence[]> {
  const cutOff = shallowCommits(repo);
  const all = await apparentOccurrencesIn(repo, revisions, ALL_SOURCES);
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
  const options = ['--no-merges', '--full-history', '--raw'];
  const commits = await readCommits(repo, options, revisions, paths);
  if (!repo.isInHook) await fetchMissing(repo, commits.flatMap(blobsOf));
  let memo: TreeMemo = new Map();
  const occurrences = await mapInChunks(commits, COMMITS_AT_ONCE, (commit) => {
    repo.listener.progress(`reading ${commits.length} commits`);
    if (memo.size > 1000) memo = new Map();
    return occurrencesOf(repo, commit, memo);
  });
  return occurrences.flat();
}
