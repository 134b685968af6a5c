import { lossesBetween } from '../checks/losses.js';
import { editsOf, newSecretsIn } from '../checks/new-secrets.js';
import { trunkFindings } from '../checks/trunk-only-files.js';
import { logMissed, readAndWarn, regenerateIfStale } from '../commit/catch-up.js';
import { nameLosses } from '../commit/dropped-records.js';
import { retractMistakenLines } from '../commit/mistaken-lines.js';
import { writeCommittedRender } from '../commit/render.js';
import { settlePendingLines } from '../commit/settle-pending.js';
import { FRAGMENTS_FOLDER, HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import { hasHandoffFolder } from '../core/snapshot.js';
import { occurrencesBetween, occurrencesIn } from '../history-log/occurrences.js';
import { nameReverted } from '../repair/reverted-closers.js';
import { resetToLastCommit } from '../repo/git-index.js';
import { commitBeforeLast, forkPoint, isOffTrunk, isRebasing } from '../repo/head.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';

/** In a pick of several commits, the first line of the list is the step that has just been made. */
function hasStepsLeft(repo: Repository): boolean {
  return repo.state('sequencer/todo').length > 1;
}

/** What pre-commit has left for post-commit to finish. */
export interface LeftToDo {
  /** The commit was one of named paths. */
  ofNamedPaths: boolean;
  /** HANDOFF.md was staged, and its working copy left as it was. */
  hasUnwrittenRender: boolean;
}

/** The work of post-commit, for a commit that pre-commit did not complete. */
export async function afterCommit(
  repo: Repository,
  { ofNamedPaths, hasUnwrittenRender }: LeftToDo,
): Promise<void> {
  if (!repo.isReadOnly) {
    if (hasUnwrittenRender) await writeCommittedRender(repo);
    // `git commit -- <path>` commits from a temporary index, so the real one lacks what pre-commit staged.
    if (ofNamedPaths) await resetToLastCommit(repo, [HANDOFF_FILE, HISTORY_FILE, FRAGMENTS_FOLDER]);
    await settlePendingLines(repo, ofNamedPaths);
  }
  if (isRebasing(repo)) return;
  const parent = await commitBeforeLast(repo);
  const before = treeSnapshot(repo, parent);
  const committed = treeSnapshot(repo, 'HEAD');
  await nameLosses(repo, 'this commit', parent, await lossesBetween(repo, before, committed));
  if (hasStepsLeft(repo) || !(await hasHandoffFolder(committed))) return;

  const [startOfPicks] = repo.state('sequencer/head');
  await retractMistakenLines(repo, startOfPicks ?? 'HEAD^');
  const journal = await readAndWarn(repo, committed);
  const { trunk, allowSecrets } = journal.options;
  repo.listener.warn(await newSecretsIn(await editsOf(repo, [before], committed), allowSecrets));
  await regenerateIfStale(repo, committed, journal);
  await nameReverted(repo, startOfPicks ?? parent, committed);
  if (trunk && (await isOffTrunk(repo, trunk))) {
    repo.listener.warn(await trunkFindings(repo, trunk, await forkPoint(repo, trunk), 'HEAD'));
    // What a merge brings in unlogged is for the trunk's sync to log.
    if (await commitOf(repo, 'HEAD^2')) return;
  }

  if (startOfPicks) {
    const occurrences = await occurrencesIn(repo, ['HEAD', `^${startOfPicks}`]);
    await logMissed(repo, treeSnapshot(repo, startOfPicks), occurrences, journal);
  } else {
    await logMissed(
      repo,
      before,
      await occurrencesBetween(repo, parent, committed, before),
      journal,
    );
  }
}
