// What the hooks that run after the fact share. They change the working tree at most, never a commit.
import { lostEvents } from '../checks/losses.js';
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import { readIfReadable, type Snapshot, type SnapshotPair } from '../core/snapshot.js';
import { plural, sameBytes } from '../core/text.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import { isRenderedHere, refreshIfPossible, rescueEdits } from '../handoff-file/write.js';
import { missedAmong } from '../history-log/missed.js';
import type { Occurrence } from '../history-log/occurrences.js';
import { linesFor, logOccurrences } from '../history-log/write.js';
import { parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { diffStates, type StateDiff } from '../journal/diff.js';
import { targetOf } from '../journal/entry.js';
import { type CondensedJournal, faultsOf, type JournalFacts } from '../journal/journal.js';
import { reduceState } from '../journal/state.js';
import { describeDiff, describeItem } from '../render/plain-text.js';
import { autostashes } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { maskSecrets } from '../secrets/scan.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { worthMentioning } from '../store/warnings.js';

const REPORT_LINES = 6;
const TRANSITIONS_NAMED = 3;

export async function readAndWarn(repo: Repository, snapshot: Snapshot): Promise<CondensedJournal> {
  const journal = await readCondensedJournal(repo, snapshot);
  repo.listener.warn(worthMentioning(repo, faultsOf(journal)));
  return journal;
}

/** The file in an autostash that changes it, and as it was before that. */
async function autostashedEdit(
  repo: Repository,
  path: string,
): Promise<Record<'stashed' | 'original', Buffer | undefined> | undefined> {
  for (const stash of autostashes(repo)) {
    const stashed = await readIfReadable(treeSnapshot(repo, stash), path);
    const original = await readIfReadable(treeSnapshot(repo, `${stash}^1`), path);
    if (!sameBytes(stashed, original)) return { stashed, original };
  }
  return undefined;
}

/** Git applies an autostash after these hooks, and would fail on a file that both had modified. */
export async function mayWrite(repo: Repository, path: string): Promise<boolean> {
  return !repo.isReadOnly && !(await autostashedEdit(repo, path));
}

/** When git applies an autostash, the driver will save a hand edit and render over it. But git hides what it says then. */
export async function rescueAutostashedEdits(repo: Repository, merged: Snapshot): Promise<void> {
  const edit = repo.isReadOnly ? undefined : await autostashedEdit(repo, HANDOFF_FILE);
  if (!edit) return;
  const incoming = await readIfReadable(merged, HANDOFF_FILE);
  if (!sameBytes(incoming, edit.original)) await rescueEdits(repo, edit.stashed);
}

/** Regenerates the working copy if the HANDOFF.md of `committed` is not the render of its journal. */
export async function regenerateIfStale(
  repo: Repository,
  committed: Snapshot,
  journal: CondensedJournal,
): Promise<void> {
  const finding = await handoffFinding(committed, journal, 'run `git handoff sync --commit`');
  if (!finding || !(await isRenderedHere(repo, journal))) return;
  const canMend = finding.rule === 'stale' && (await mayWrite(repo, HANDOFF_FILE));
  if (canMend && (await withWriteLock(repo, refreshIfPossible))) {
    repo.listener.note(
      `${HANDOFF_FILE} was stale, so the working copy is regenerated. Commit it with \`git handoff sync --commit\`, or drop it with \`git restore ${HANDOFF_FILE}\`: left modified, it stops the next pull`,
    );
  } else {
    repo.listener.warn([finding]);
  }
}

export async function logMissed(
  repo: Repository,
  before: Snapshot,
  occurrences: readonly Occurrence[],
  { options }: JournalFacts,
): Promise<void> {
  if (occurrences.length === 0 || !(await mayWrite(repo, HISTORY_FILE))) return;
  const logged = await withWriteLock(repo, async (locked) =>
    logOccurrences(locked, await workingSnapshot(locked), before, occurrences, options),
  );
  if (logged === 0) return;
  const advice = repo.hasState('SQUASH_MSG')
    ? "`git add .handoff` puts that into the squash's commit"
    : 'commit it with `git handoff sync --commit`';
  repo.listener.note(
    `logged ${plural(logged, 'transition')} in the working tree's history; ${advice}`,
  );
}

/** Names the transitions since the commit `start` that have no line, and writes nothing. */
export async function nameMissed(
  repo: Repository,
  start: string,
  occurrences: readonly Occurrence[],
  { options }: JournalFacts,
): Promise<void> {
  if (occurrences.length === 0) return;
  const working = await workingSnapshot(repo);
  const lines = allLines(await readLog(working));
  const evidence = { lines, before: treeSnapshot(repo, start), after: working };
  const { unlogged } = await missedAmong(repo, occurrences, evidence);
  if (unlogged.length === 0) return;

  const shown = await linesFor(unlogged.slice(0, TRANSITIONS_NAMED), options, repo.now);
  for (const line of shown) repo.listener.note(`no history line: ${parseLine(line)?.outcome}`);
  // Without --since, sync looks back only to a commit that installed the hooks, and there may be none.
  const command = `git handoff sync --commit --since ${start.slice(0, 12)}`;
  repo.listener.note(
    `${plural(unlogged.length, 'transition')} came without a line; to log what is missing, run \`${command}\``,
  );
}

/** An item whose event is gone, as after a revert, is no longer open, but nobody has finished it. */
async function describeChange(
  repo: Repository,
  { before, after }: SnapshotPair,
  diff: StateDiff,
): Promise<string[]> {
  const lost = diff.closed.length > 0 ? await lostEvents(repo, before, after) : [];
  const lostIds = new Set(lost.map(({ id }) => id));
  const removed = diff.closed.filter(({ ref }) => lostIds.has(targetOf(ref)));
  const closed = diff.closed.filter(({ ref }) => !lostIds.has(targetOf(ref)));
  return [
    ...describeDiff({ ...diff, closed }),
    ...removed.map((item) => `removed ${describeItem(item)}`),
  ];
}

/** Says in a few lines which blockers, actions and decisions came in or closed since the revision `from`. */
export async function reportIncoming(
  repo: Repository,
  from: string,
  change: SnapshotPair,
  journal: CondensedJournal,
): Promise<void> {
  const earlier = await readCondensedJournal(repo, change.before);
  if (earlier.fingerprint === journal.fingerprint) return;
  const diff = diffStates(reduceState(earlier.keptEntries), reduceState(journal.keptEntries), [
    'blockers',
    'actions',
    'decisions',
  ]);
  const lines = await describeChange(repo, change, diff);
  const shown = await maskSecrets(lines.slice(0, REPORT_LINES), journal.options.allowSecrets);
  for (const line of shown) repo.listener.note(line);
  if (lines.length > shown.length)
    repo.listener.note(
      `and ${lines.length - shown.length} more: \`git handoff diff ${from.slice(0, 12)}\``,
    );
}
