import { editsOf, newSecretsIn } from '../checks/new-secrets.js';
import { FaultsError, Refusal } from '../core/errors.js';
import { EVENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { hasHandoffFolder, type Snapshot } from '../core/snapshot.js';
import { plural } from '../core/text.js';
import { refreshIfPossible, refuseHandWritten } from '../handoff-file/write.js';
import { occurrencesSince } from '../history-log/occurrences.js';
import { retractLines, unneededWorkingLines } from '../history-log/pending-lines.js';
import { foldFragments, logOccurrences, writeFragment } from '../history-log/write.js';
import {
  type CondensedJournal,
  faultsOf,
  type JournalFacts,
  refuseInvalid,
} from '../journal/journal.js';
import { copyInClosers } from '../repair/archived-closers.js';
import { followReverts } from '../repair/reverted-closers.js';
import { commitThatChanged } from '../repo/commits.js';
import {
  commitPaths,
  hasStagedBesides,
  indexSnapshot,
  stageEverythingUnder,
  unmergedFiles,
} from '../repo/git-index.js';
import { forkPoint, isOffTrunk, isReplaying, isStopped } from '../repo/head.js';
import { adviceOnIgnoredEvents } from '../repo/left-behind.js';
import { type LockedRepository, withWriteLock } from '../repo/lock.js';
import { commitOf, requireRevision } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { uncommittedFiles, workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { linesBeyond, restoreHandoff, restoreHistory } from '../trunk/restore.js';

export interface SyncOptions {
  /** Look for missed transitions after this commit. By default, the one that installed handoff-hooks. */
  since?: string;
  /** Commit `.handoff/` and HANDOFF.md, and nothing else, if they changed. */
  commit?: boolean;
}

export interface SyncResult {
  /** False where there is no `.handoff/`. */
  exists: boolean;
  /** What was changed in the working tree, a sentence each. */
  done: string[];
  /** The short id of the commit, if one was made. */
  commit?: string;
}

const OWN_PATHS = [HANDOFF_FOLDER, HANDOFF_FILE];

/** An aborted commit may have left a line whose tick is gone again. */
async function retractUnneeded(repo: LockedRepository, working: Snapshot): Promise<void> {
  const unneeded = await unneededWorkingLines(repo, working);
  if (unneeded.length === 0) return;
  const head = treeSnapshot(repo, 'HEAD');
  await retractLines(repo, { head, index: await indexSnapshot(repo), working }, unneeded);
}

async function logSince(
  repo: LockedRepository,
  since: string | undefined,
  { options }: JournalFacts,
): Promise<string[]> {
  const working = await workingSnapshot(repo);
  const start = since ?? (await commitOf(repo, 'HEAD'));
  const occurrences = await occurrencesSince(repo, start, working);
  await retractUnneeded(repo, working);
  const before = treeSnapshot(repo, start);
  const logged = await logOccurrences(
    repo,
    await workingSnapshot(repo),
    before,
    occurrences,
    options,
  );
  return logged > 0 ? [`logged ${plural(logged, 'transition')}`] : [];
}

/** Takes a branch's changes to the generated files back, and keeps its history lines in a fragment. */
async function syncOffTrunk(
  repo: LockedRepository,
  journal: JournalFacts,
  trunk: string,
  since: string | undefined,
): Promise<string[]> {
  repo.listener.note(
    `${trunk} is not checked out, so ${HANDOFF_FILE} is not rendered and no fragment is folded`,
  );
  const fork = await forkPoint(repo, trunk);
  const working = await workingSnapshot(repo);
  const reference = treeSnapshot(repo, fork);
  const done: string[] = [];
  const moved = await linesBeyond(working, reference);
  if (moved.length > 0) {
    await writeFragment(repo, working, reference, moved);
    done.push(`moved ${plural(moved.length, 'line')} from ${HISTORY_FILE} to a fragment`);
  }
  await restoreHistory(repo, working, reference, moved);
  if (await restoreHandoff(repo, working, reference))
    done.push(`restored the trunk's ${HANDOFF_FILE}`);
  return [...done, ...(await logSince(repo, since ?? fork, journal))];
}

async function syncGeneratedFiles(
  repo: LockedRepository,
  journal: CondensedJournal,
  since: string | undefined,
): Promise<string[]> {
  const working = await workingSnapshot(repo);
  if (journal.exists) refuseHandWritten(await working.read(HANDOFF_FILE));
  const done = [...(await copyInClosers(repo, journal)), ...(await followReverts(repo))];
  if (await refreshIfPossible(repo, done.length === 0 ? journal : undefined))
    done.push(`rendered ${HANDOFF_FILE}`);
  const folded = await foldFragments(repo, working);
  if (folded > 0) done.push(`folded ${plural(folded, 'fragment')} into ${HISTORY_FILE}`);
  if (!repo.inGit) return done;
  // From the commit that added our attributes on, the hooks should have logged everything.
  const start = since ?? (await commitThatChanged(repo, '.gitattributes', 'merge=handoff'));
  return [...done, ...(await logSince(repo, start, journal))];
}

/** This clone may have no hooks to catch a secret in what is about to be committed. */
async function refuseUncommittedSecrets(
  repo: Repository,
  { options }: JournalFacts,
): Promise<void> {
  const paths = await uncommittedFiles(repo, OWN_PATHS);
  const edits = await editsOf(
    repo,
    [treeSnapshot(repo, 'HEAD')],
    await workingSnapshot(repo),
    paths,
  );
  const secrets = await newSecretsIn(edits, options.allowSecrets);
  if (secrets.length > 0) throw new FaultsError('nothing was synced', secrets);
}

async function syncWorkingTree(
  repo: LockedRepository,
  since: string | undefined,
): Promise<string[]> {
  const journal = await readCondensedJournal(repo, await workingSnapshot(repo));
  refuseInvalid(journal, 'nothing was synced');
  if (repo.inGit) await refuseUncommittedSecrets(repo, journal);
  repo.listener.warn(faultsOf(journal));
  const ofIgnored = await adviceOnIgnoredEvents(repo);
  if (ofIgnored) repo.listener.note(ofIgnored);
  const { trunk } = journal.options;
  if (trunk && (await isOffTrunk(repo, trunk))) return syncOffTrunk(repo, journal, trunk, since);
  return syncGeneratedFiles(repo, journal, since);
}

async function refuseInStoppedOperation(repo: Repository): Promise<void> {
  repo.refuseOutsideGit();
  const hasConflicts = (await unmergedFiles(repo)).size > 0;
  if (hasConflicts || (await isStopped(repo)))
    throw new Refusal(
      'a merge, pick or rebase is under way; finish it first, with `git handoff repair` if it stopped on these files',
    );
  // Between two steps, as under `rebase --exec`, only what can be made again may be committed.
  if (isReplaying(repo) && (await uncommittedFiles(repo, [EVENTS_FOLDER])).length > 0)
    throw new Refusal(
      'a rebase or pick is under way, and its --abort would take the new events with it; finish it first',
    );
  if (repo.hasState('SQUASH_MSG') && (await hasStagedBesides(repo, OWN_PATHS)))
    throw new Refusal(
      'a squash merge is waiting for its commit; conclude it with `git add .handoff && git commit`',
    );
}

async function commitOwnFiles(repo: Repository): Promise<string | undefined> {
  await stageEverythingUnder(repo, OWN_PATHS);
  const files = await uncommittedFiles(repo, OWN_PATHS);
  // Git refuses a path that matches nothing.
  const paths = OWN_PATHS.filter((own) => files.some((path) => path.startsWith(own)));
  return paths.length > 0
    ? commitPaths(repo, paths, 'chore(handoff): sync generated files')
    : undefined;
}

/** Does now what the hooks would have done: validates, renders, folds fragments and logs missed transitions. */
export async function sync(repo: Repository, options: SyncOptions = {}): Promise<SyncResult> {
  repo.refuseIfReadOnly();
  if (!(await hasHandoffFolder(await workingSnapshot(repo)))) return { exists: false, done: [] };
  const since =
    options.since === undefined ? undefined : await requireRevision(repo, options.since);
  if (options.commit) await refuseInStoppedOperation(repo);
  const done = await withWriteLock(repo, (locked) => syncWorkingTree(locked, since));
  // Outside the lock, because the commit runs the hooks.
  const commit = options.commit ? await commitOwnFiles(repo) : undefined;
  return { exists: true, done, commit };
}
