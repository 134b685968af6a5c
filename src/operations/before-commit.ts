import { encryptionFindings } from '../checks/encryption.js';
import { editsOf, editsOfHandWritten } from '../checks/new-secrets.js';
import { checkStagedCommit } from '../checks/staged-commit.js';
import { logForCommit, withoutAbandonedLines } from '../commit/history-lines.js';
import { editsOffTrunk } from '../commit/off-trunk.js';
import type { PendingCommit } from '../commit/pending-commit.js';
import { renderForCommit } from '../commit/render.js';
import { Refusal } from '../core/errors.js';
import type { Finding } from '../core/findings.js';
import { isEventFile, isHistoryFile } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import { hasHandoffFolder } from '../core/snapshot.js';
import { occurrencesBetween } from '../history-log/occurrences.js';
import { adoptPendingLines, pendingLines } from '../history-log/pending-lines.js';
import { forgetApprovedIndex, noteApprovedIndex, stage } from '../repo/git-index.js';
import { isOffTrunk } from '../repo/head.js';
import { onlyToAppend, withWriteLock } from '../repo/lock.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { readJournalToRender } from '../store/read-journal.js';
import { worthMentioning } from '../store/warnings.js';

export interface CommitDecision {
  /** The faults that stop the commit. */
  errors: Finding[];
  /** Whether the generated files were brought up to date, so that post-commit has nothing to do. */
  isComplete: boolean;
}

/** A file that cannot be written must neither block the commit nor cost it the other file. */
async function orNothing(repo: Repository, edits: Promise<FileEdits>): Promise<FileEdits> {
  try {
    return await edits;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    repo.listener.note(`${error.message}; after that, \`git handoff sync --commit\` catches up`);
    return new Map();
  }
}

async function historyEdits(repo: Repository, commit: PendingCommit): Promise<FileEdits> {
  if (commit.occurrences.length === 0 && pendingLines(repo).length === 0) return new Map();
  try {
    return await withWriteLock(repo, async (locked) =>
      logForCommit(locked, await withoutAbandonedLines(locked, commit)),
    );
  } catch (error) {
    // A long `archive` must neither hold the commit up nor cost it its lines.
    if (!(error instanceof Refusal && error.code === 'locked')) throw error;
    return logForCommit(onlyToAppend(repo), commit);
  }
}

/** The lock is for the history, which is read and then written. HANDOFF.md is replaced in one step, and nothing is lost with it. */
async function generatedFiles(repo: Repository, commit: PendingCommit): Promise<FileEdits> {
  const { trunk } = commit.journal.options;
  if (trunk && (await isOffTrunk(repo, trunk))) {
    // This rewrites files, so it needs the lock. If the commit goes ahead without, the trunk's `sync` logs its transitions.
    return withWriteLock(repo, async (locked) =>
      editsOffTrunk(locked, await withoutAbandonedLines(locked, commit), trunk),
    );
  }
  const handoff = await orNothing(repo, renderForCommit(repo, commit));
  const history = await orNothing(repo, historyEdits(repo, commit));
  return new Map([...handoff, ...history]);
}

/** The work of pre-commit: checks the index, whose tree is given, and stages the generated files. */
export async function beforeCommit(
  repo: Repository,
  tree: string,
  { looksEmpty }: Pick<PendingCommit, 'looksEmpty'>,
): Promise<CommitDecision> {
  const memo: TreeMemo = new Map();
  const index = treeSnapshot(repo, tree, memo);
  const head = treeSnapshot(repo, 'HEAD', memo);
  const merged = repo.state('MERGE_HEAD').map((commit) => treeSnapshot(repo, commit, memo));
  const parents = [head, ...merged] as const;
  const [journal, edits, ofHandWritten, parent, encryption] = await Promise.all([
    readJournalToRender(repo, index),
    editsOf(repo, parents, index),
    editsOfHandWritten(repo, parents, index),
    commitOf(repo, 'HEAD'),
    encryptionFindings(index),
  ]);

  const { errors, warnings } = await checkStagedCommit(repo, journal, parents, [
    ...edits,
    ...ofHandWritten,
  ]);
  errors.push(...encryption);
  repo.listener.warn(worthMentioning(repo, warnings));
  const mayWrite = errors.length === 0 && !repo.isReadOnly && (await hasHandoffFolder(index));
  if (!mayWrite) return { errors, isComplete: false };

  const changesHistory = edits.some(({ path }) => isHistoryFile(path));
  if (changesHistory && merged.length === 0) await adoptPendingLines(repo, head, index);
  const forgetting = forgetApprovedIndex(repo);
  const commit: PendingCommit = {
    head,
    index,
    working: await workingSnapshot(repo),
    journal,
    addsEvents: edits.some(({ path, before }) => isEventFile(path) && before.length === 0),
    looksEmpty,
    occurrences: await occurrencesBetween(repo, parent, index, head),
  };
  await stage(repo, await generatedFiles(repo, commit));
  await forgetting;
  noteApprovedIndex(repo);
  return { errors, isComplete: true };
}
