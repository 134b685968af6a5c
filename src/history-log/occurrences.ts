import { mapInChunks } from '../core/collections.js';
import type { UnreadableFile } from '../core/errors.js';
import { describeProblem } from '../core/findings.js';
import {
  ARCHIVE_FOLDER,
  ARCHIVED_CHANGES_FOLDER,
  CHANGES_FOLDER,
  EVENTS_FOLDER,
  HANDOFF_FOLDER,
  PLAN_FILE,
} from '../core/layout.js';
import { OBJECT_FAMILY, type Snapshot } from '../core/snapshot.js';
import { packagesOf } from '../history/packages.js';
import type { Transition } from '../history/transition.js';
import { transitionsOfEdits } from '../history/transitions.js';
import { blobsOf, type Commit, EACH_EDIT } from '../repo/commits.js';
import { cutOffCommits, readCommitsInSight } from '../repo/cut-off.js';
import { mayHaveSchemas, userSchemasOf, workingPackages } from '../repo/openspec.js';
import { fetchMissing } from '../repo/partial-clone.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { changeSnapshots, pastSnapshot, type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { transitionsOnTopOf } from './split-moves.js';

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
  // Here `*` crosses slashes. Git matches that faster than `**/`, and `packagesOf` drops `myopenspec/`.
  `*${CHANGES_FOLDER}/*`,
  `*${PLAN_FILE}`,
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
  const transitions = await transitionsOnTopOf(
    repo,
    parent,
    { before, after },
    {
      packages: isOnDisk ? await workingPackages(repo) : undefined,
      userSchemas: userSchemasOf(repo),
      onUnreadable,
    },
  );
  return transitions.map((transition) => ({ transition, parent }));
}

/** How the transitions of one commit are found. */
interface Reading {
  commit: Commit;
  packages: string[];
  /** Whether the files that it edits show them all, so that its trees need not be read. */
  editsTellAll: boolean;
}

function pathsOf({ files }: Commit): string[] {
  return files.map(({ path }) => path);
}

/** The edits tell all unless the commit adds or removes a file, edits an archived change, or a schema may spread the tasks over other files. */
async function planReading(repo: Repository, commit: Commit): Promise<Reading> {
  const packages = packagesOf(pathsOf(commit));
  const onlyEdits = commit.files.every(
    ({ path, before, after }) =>
      before.length > 0 && after && !path.includes(`${ARCHIVED_CHANGES_FOLDER}/`),
  );
  const editsTellAll = onlyEdits && !(await mayHaveSchemas(repo, commit.oid, packages));
  return { commit, packages, editsTellAll };
}

async function occurrencesOf(
  repo: Repository,
  { commit, packages, editsTellAll }: Reading,
  memo: TreeMemo,
): Promise<Occurrence[]> {
  const [parent] = commit.parents;
  const occurrence = (transition: Transition): Occurrence => ({ transition, parent, commit });
  if (editsTellAll) {
    const [before, after] = changeSnapshots(repo, commit.files);
    return (await transitionsOfEdits(before, after, pathsOf(commit))).map(occurrence);
  }
  const before = pastSnapshot(repo, parent, memo);
  const after = pastSnapshot(repo, commit.oid, memo);
  const search = { packages, userSchemas: userSchemasOf(repo) };
  return (await transitionsOnTopOf(repo, parent, { before, after }, search)).map(occurrence);
}

/** The transitions of each commit that is no merge, parents first. */
export async function occurrencesIn(
  repo: Repository,
  revisions: readonly string[],
): Promise<Occurrence[]> {
  const cutOff = await cutOffCommits(repo);
  const all = await apparentOccurrencesIn(repo, revisions, ALL_SOURCES);
  return all.filter(({ commit }) => !cutOff.has(commit?.oid ?? ''));
}

/** The transitions of each commit after `start`, or of all where there is none, and then those of the working tree. */
export async function occurrencesSince(
  repo: Repository,
  start: string | undefined,
  working: Snapshot,
): Promise<Occurrence[]> {
  const head = await commitOf(repo, 'HEAD');
  const hasCommits = head !== undefined && head !== start;
  const committed = hasCommits
    ? await occurrencesIn(repo, start ? [head, `^${start}`] : [head])
    : [];
  return [...committed, ...(await occurrencesBetween(repo, head, working))];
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
  const commits = await readCommitsInSight(repo, EACH_EDIT, revisions, paths);
  if (!repo.isInHook) await fetchMissing(repo, commits.flatMap(blobsOf));
  const readings = await Promise.all(commits.map((commit) => planReading(repo, commit)));
  let memo: TreeMemo = new Map();
  const occurrences = await mapInChunks(readings, COMMITS_AT_ONCE, (reading) => {
    repo.listener.progress(`reading ${commits.length} commits`);
    if (memo.size > 1000) memo = new Map();
    return occurrencesOf(repo, reading, memo);
  });
  return occurrences.flat();
}
