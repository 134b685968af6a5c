// What pre-commit does off the trunk: the generated files stay as they are, and new history lines go to a fragment.
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { sameBytes } from '../core/text.js';
import { readLog } from '../history/log.js';
import { mergeBases } from '../repo/commits.js';
import { forkPoint } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { isHandWritten, rescueEdits } from '../handoff-file/write.js';
import { writeFragment } from '../history-log/write.js';
import { linesBeyond, restoreHandoff, restoreHistory } from './restore.js';
import { linesOwed, type PendingCommit, type Staging } from '../commit/additions.js';

/** The snapshot whose version of `path` the commit must go back to, unless the staged one will do. */
async function versionToRestore(
  repo: Repository,
  { head, index }: PendingCommit,
  trunk: string,
  path: string,
): Promise<Snapshot | undefined> {
  const differ = async (a: Snapshot, b: Snapshot): Promise<boolean> =>
    !sameBytes(await a.read(path), await b.read(path));
  const [merged] = repo.state('MERGE_HEAD');
  const theirs = treeSnapshot(repo, merged);
  const proper =
    merged &&
    (await differ(theirs, treeSnapshot(repo, (await mergeBases(repo, 'HEAD', merged))[0])))
      ? theirs
      : head;
  // A staged version that equals the trunk's takes an earlier change back, which is welcome.
  return (await differ(index, proper)) &&
    (await differ(index, treeSnapshot(repo, await forkPoint(repo, trunk))))
    ? proper
    : undefined;
}

async function keepHandoff(
  repo: Repository,
  commit: PendingCommit,
  trunk: string,
): Promise<Staging> {
  const proper = await versionToRestore(repo, commit, trunk, HANDOFF_FILE);
  const [staged, original] = [
    await commit.index.read(HANDOFF_FILE),
    await proper?.read(HANDOFF_FILE),
  ];
  if (!proper || isHandWritten(staged) || isHandWritten(original)) return new Map();
  await rescueEdits(repo, staged);
  await restoreHandoff(repo, commit.working, proper);
  return new Map([[HANDOFF_FILE, original]]);
}

async function moveLinesToFragment(
  repo: Repository,
  commit: PendingCommit,
  trunk: string,
): Promise<Staging> {
  const { index, working } = commit;
  const proper = await versionToRestore(repo, commit, trunk, HISTORY_FILE);
  // What a merge brings in unlogged is for the trunk's sync to log, or every branch that merges it would.
  const { fresh, unstaged } = repo.hasState('MERGE_HEAD')
    ? { fresh: [], unstaged: [] }
    : await linesOwed(repo, commit);
  const { main, fragments } = await readLog(working);
  const covering = new Set<string>(unstaged);
  const moved = [
    ...(proper ? await linesBeyond(index, proper) : []),
    ...main.filter((line) => covering.has(line)),
  ];
  const staging: Staging =
    moved.length + fresh.length > 0
      ? await writeFragment(repo, working, proper ?? index, [...moved, ...fresh])
      : new Map();
  for (const [path, lines] of fragments)
    if (lines.some((line) => covering.has(line))) staging.set(path, await working.read(path));
  if (proper || moved.length > 0) await restoreHistory(repo, working, proper ?? index, moved);
  if (proper) staging.set(HISTORY_FILE, await proper.read(HISTORY_FILE));
  return staging;
}

export async function additionsOffTrunk(
  repo: Repository,
  commit: PendingCommit,
  trunk: string,
): Promise<Staging> {
  return new Map([
    ...(await keepHandoff(repo, commit, trunk)),
    ...(await moveLinesToFragment(repo, commit, trunk)),
  ]);
}
