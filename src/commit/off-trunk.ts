// What pre-commit does off the trunk: the generated files stay as they are, and new history lines go to a fragment.
import { intersect, subtract } from '../core/collections.js';
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { sameBytes } from '../core/text.js';
import { isHandWritten, rescueEdits } from '../handoff-file/write.js';
import { writeFragment } from '../history-log/write.js';
import { readLog } from '../history/log.js';
import { mergeBases } from '../repo/commits.js';
import { forkPoint } from '../repo/head.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { linesBeyond, restoreHandoff, restoreHistory } from '../trunk/restore.js';
import { linesOwed } from './history-lines.js';
import type { PendingCommit } from './pending-commit.js';

async function differIn(path: string, a: Snapshot, b: Snapshot): Promise<boolean> {
  return !sameBytes(await a.read(path), await b.read(path));
}

/** Who decides what the file holds: the side being merged in if it changed the file, as the trunk does, and otherwise `HEAD`. */
async function authorityFor(repo: Repository, head: Snapshot, path: string): Promise<Snapshot> {
  const [merged] = repo.state('MERGE_HEAD');
  if (!merged) return head;
  const theirs = treeSnapshot(repo, merged);
  const [base] = await mergeBases(repo, 'HEAD', merged);
  return (await differIn(path, theirs, treeSnapshot(repo, base))) ? theirs : head;
}

/** The snapshot whose version of `path` the commit must go back to, unless the staged one will do. */
async function versionToRestore(
  repo: Repository,
  { head, index }: PendingCommit,
  trunk: string,
  path: string,
): Promise<Snapshot | undefined> {
  const authority = await authorityFor(repo, head, path);
  if (!(await differIn(path, index, authority))) return undefined;
  // A staged version that equals the trunk's takes an earlier change back, which is welcome.
  const fork = treeSnapshot(repo, await forkPoint(repo, trunk));
  return (await differIn(path, index, fork)) ? authority : undefined;
}

async function keepHandoff(
  repo: Repository,
  commit: PendingCommit,
  trunk: string,
): Promise<FileEdits> {
  const reference = await versionToRestore(repo, commit, trunk, HANDOFF_FILE);
  if (!reference) return new Map();
  const staged = await commit.index.read(HANDOFF_FILE);
  const original = await reference.read(HANDOFF_FILE);
  if (isHandWritten(staged) || isHandWritten(original)) return new Map();
  await rescueEdits(repo, staged);
  await restoreHandoff(repo, commit.working, reference);
  return new Map([[HANDOFF_FILE, original]]);
}

async function moveLinesToFragment(
  repo: LockedRepository,
  commit: PendingCommit,
  trunk: string,
): Promise<FileEdits> {
  const { index, working } = commit;
  const reference = await versionToRestore(repo, commit, trunk, HISTORY_FILE);
  const trunkView = reference ?? index;
  // What a merge brings in unlogged is for the trunk's sync to log, or every branch that merges it would.
  const owed = repo.hasState('MERGE_HEAD')
    ? { fresh: [], unstaged: [] }
    : await linesOwed(repo, commit);
  const unstaged = new Set<string>(owed.unstaged);
  const { main, fragments } = await readLog(working);
  // An aborted or a partial commit, and `sync`, move a line to a fragment and leave it in the index.
  const staged = await linesBeyond(index, trunkView);
  const inWorkingCopy = await linesBeyond(working, trunkView);
  const movedBefore = intersect(subtract(staged, inWorkingCopy), [...fragments.values()].flat());
  const moved = [...subtract(staged, movedBefore), ...main.filter((line) => unstaged.has(line))];
  const toStage = new Set([...unstaged, ...movedBefore]);

  const lines = [...moved, ...owed.fresh];
  const edits: FileEdits =
    lines.length > 0 ? await writeFragment(repo, working, trunkView, lines) : new Map();
  for (const [path, itsLines] of fragments) {
    if (itsLines.some((line) => toStage.has(line))) edits.set(path, await working.read(path));
  }
  if (reference || moved.length > 0) await restoreHistory(repo, working, trunkView, moved);
  if (reference) edits.set(HISTORY_FILE, await reference.read(HISTORY_FILE));
  return edits;
}

export async function editsOffTrunk(
  repo: LockedRepository,
  commit: PendingCommit,
  trunk: string,
): Promise<FileEdits> {
  const handoff = await keepHandoff(repo, commit, trunk);
  const history = await moveLinesToFragment(repo, commit, trunk);
  return new Map([...handoff, ...history]);
}
