import { finishArchiving } from '../archive/move.js';
import { copyInClosers } from '../repair/archived-closers.js';
import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE, isInHandoffFolder } from '../core/layout.js';
import { plural } from '../core/text.js';
import { refreshIfPossible } from '../handoff-file/write.js';
import { faultsOf } from '../journal/journal.js';
import { mendBatches } from '../repair/mend-batches.js';
import { copyInMissingTargets } from '../repair/missing-targets.js';
import { followReverts } from '../repair/reverted-closers.js';
import { hasMergedHandoff, resolveHandoff, resolveRecordFiles } from '../repair/stopped-merge.js';
import { unmergedFiles } from '../repo/git-index.js';
import { type LockedRepository, withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';

export interface RepairResult {
  /** The conflicted files that are now resolved and staged. */
  resolved: string[];
  /** What was changed in the working tree, a sentence each. */
  mended: string[];
  /** Our files in which a person must choose a side. */
  undecided: string[];
  /** Other files that are still in conflict. */
  otherConflicts: string[];
  /** The faults that are left. */
  findings: Finding[];
}

function isOurs(path: string): boolean {
  return path === HANDOFF_FILE || isInHandoffFolder(path);
}

async function resolveConflicts(
  repo: LockedRepository,
): Promise<{ resolved: string[]; conflicted: string[] }> {
  if (!repo.inGit) return { resolved: [], conflicted: [] };
  const resolved = await resolveRecordFiles(repo);
  if (await resolveHandoff(repo)) resolved.push(HANDOFF_FILE);
  return { resolved, conflicted: [...(await unmergedFiles(repo)).keys()] };
}

async function mendJournal(
  repo: LockedRepository,
  undecided: readonly string[],
): Promise<string[]> {
  const archived = await finishArchiving(repo);
  return [
    ...(archived > 0 ? [`finished archiving ${plural(archived, 'event')}`] : []),
    ...(await mendBatches(repo, new Set(undecided))),
    ...(await copyInMissingTargets(repo)),
    ...(await followReverts(repo)),
    ...(await copyInClosers(repo)),
  ];
}

/** Its usual fix is to run `repair`, which has just failed. */
function withLastResort(finding: Finding): Finding {
  if (finding.rule !== 'unknown-reference') return finding;
  return {
    ...finding,
    fix: 'nothing in this clone has it, so `git fetch` its branch, or take the reference out of the line',
  };
}

/** Finishes a merge that stopped on our files, and mends what needs no judgement. */
export function repair(repo: Repository): Promise<RepairResult> {
  return withWriteLock(repo, async (locked) => {
    const { resolved, conflicted } = await resolveConflicts(locked);
    const undecided = conflicted.filter(isOurs);
    const mended = await mendJournal(locked, undecided);
    const journal = await readCondensedJournal(locked, await workingSnapshot(locked));
    // A merged HANDOFF.md is the index's render, and stays as it was staged unless events were mended since.
    const staysAsStaged =
      mended.length === 0 && (resolved.length > 0 || (await hasMergedHandoff(locked)));
    const mayRender = undecided.length === 0 && !staysAsStaged;
    if (mayRender && (await refreshIfPossible(locked, journal)))
      mended.push(`rendered ${HANDOFF_FILE}`);
    const otherConflicts = conflicted.filter((path) => !isOurs(path));
    return {
      resolved,
      mended,
      undecided,
      otherConflicts,
      findings: faultsOf(journal).map(withLastResort),
    };
  });
}
