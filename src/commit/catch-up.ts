// What the hooks that run after the fact share. They change the working tree at most, never a commit.
import { HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { plural, sameBytes } from '../core/text.js';
import { diffStates } from '../journal/diff.js';
import type { Journal } from '../journal/journal.js';
import { reduceState } from '../journal/state.js';
import { faultsOf } from '../checks/faults.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import { readJournal } from '../store/read-journal.js';
import type { Occurrence } from '../history-log/occurrences.js';
import { autostashes } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import { isReadOnly } from '../repo/read-only.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { maskSecrets } from '../secrets/scan.js';
import { warn } from '../terminal/findings.js';
import { describeDiff } from '../terminal/items.js';
import { note } from '../terminal/output.js';
import { isRenderedHere, refreshIfPossible } from '../handoff-file/write.js';
import { logOccurrences } from '../history-log/write.js';

const REPORT_LINES = 6;

export async function validate(repo: Repository, snapshot: Snapshot): Promise<Journal> {
  const journal = await readJournal(repo, snapshot);
  await warn(faultsOf(journal));
  return journal;
}

/** Git applies an autostash after these hooks, and would fail on a file that both had modified. */
async function mayWrite(repo: Repository, path: string): Promise<boolean> {
  for (const stash of autostashes(repo)) {
    const [stashed, original] = await Promise.all(
      [stash, `${stash}^1`].map((revision) =>
        treeSnapshot(repo, revision).read(path).catch(ignoreUnreadable),
      ),
    );
    if (!sameBytes(stashed, original)) return false;
  }
  return !isReadOnly();
}

/** Regenerates the working copy if the HANDOFF.md of `committed` is not the render of its journal. */
export async function regenerate(
  repo: Repository,
  committed: Snapshot,
  journal: Journal,
): Promise<void> {
  const finding = await handoffFinding(committed, journal, 'run `git handoff sync --commit`');
  if (!finding || !(await isRenderedHere(repo, journal))) return;
  if (
    finding.rule === 'stale' &&
    (await mayWrite(repo, HANDOFF_FILE)) &&
    (await withWriteLock(repo, () => refreshIfPossible(repo)))
  ) {
    note(
      `${HANDOFF_FILE} was stale, so the working copy is regenerated. Commit it with \`git handoff sync --commit\`, or drop it with \`git restore ${HANDOFF_FILE}\`: left modified, it stops the next pull`,
    );
  } else {
    await warn([finding]);
  }
}

export async function logMissed(
  repo: Repository,
  before: Snapshot,
  occurrences: readonly Occurrence[],
  { options }: Journal,
): Promise<void> {
  if (occurrences.length === 0 || !(await mayWrite(repo, HISTORY_FILE))) return;
  const logged = await withWriteLock(repo, async () =>
    logOccurrences(repo, await workingSnapshot(repo), before, occurrences, options),
  );
  if (logged > 0)
    note(
      `logged ${plural(logged, 'transition')} in the working tree's history; commit it with \`git handoff sync --commit\``,
    );
}

/** Says in a few lines which blockers, actions and decisions came in or closed since the revision `from`. */
export async function reportIncoming(
  repo: Repository,
  before: Snapshot,
  from: string,
  journal: Journal,
): Promise<void> {
  const earlier = await readJournal(repo, before);
  if (earlier.fingerprint === journal.fingerprint) return;
  const lines = describeDiff(
    diffStates(reduceState(earlier.entries), reduceState(journal.entries), [
      'blockers',
      'actions',
      'decisions',
    ]),
  );
  for (const line of await maskSecrets(lines.slice(0, REPORT_LINES), journal.options.allowSecrets))
    note(line);
  if (lines.length > REPORT_LINES)
    note(`and ${lines.length - REPORT_LINES} more: \`git handoff diff ${from.slice(0, 12)}\``);
}
