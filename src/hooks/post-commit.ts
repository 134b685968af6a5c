import { FRAGMENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { listSome, oneLine, shorten } from '../core/text.js';
import { lossesBetween } from '../checks/losses.js';
import { editsOf, newSecrets } from '../checks/new-secrets.js';
import { trunkFindings } from '../checks/trunk-only-files.js';
import { occurrencesBetween, occurrencesIn } from '../history-log/occurrences.js';
import { commitOf, forkPoint, isOffTrunk, isRebasing } from '../repo/head.js';
import { isReadOnly } from '../repo/read-only.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { maskSecrets } from '../secrets/scan.js';
import { warn } from '../terminal/findings.js';
import { note } from '../terminal/output.js';
import { DONE } from '../core/hook-table.js';
import { forgetCommittedLines } from '../history-log/pending-lines.js';
import { logMissed, regenerate, validate } from '../commit/catch-up.js';

const LOSSES_SPELLED_OUT = 20;

/** `git commit -- <path>` commits from a temporary index, so the real one lacks what pre-commit staged. */
async function mendIndex(repo: Repository): Promise<void> {
  const generated = [HANDOFF_FILE, HISTORY_FILE, FRAGMENTS_FOLDER];
  const committed = await repo.git([
    'diff-tree',
    '-r',
    '-z',
    '--root',
    '--name-only',
    '--no-commit-id',
    'HEAD',
    '--',
    ...generated,
  ]);
  if (committed)
    await repo.git(['reset', '--quiet', 'HEAD', '--', ...committed.split('\0').filter(Boolean)]);
}

async function nameLosses(
  repo: Repository,
  parent: string | undefined,
  before: Snapshot,
  committed: Snapshot,
): Promise<void> {
  const losses = await lossesBetween(repo, before, committed);
  const spelledOut = losses.slice(0, LOSSES_SPELLED_OUT);
  const texts = await maskSecrets(spelledOut.map(({ text }) => text));
  spelledOut.forEach(({ name }, index) =>
    note(`this commit removes ${name}: ${shorten(oneLine(texts[index] ?? ''), 200)}`),
  );
  if (losses.length > spelledOut.length)
    note(
      `it also removes ${listSome(
        losses.slice(spelledOut.length).map(({ name }) => name),
        100,
      )}`,
    );
  if (losses.length > 0)
    note(`\`git diff HEAD ${parent?.slice(0, 12)} -- .handoff\` shows what was there`);
}

/** Runs only for a commit that pre-commit did not vouch for. `how` is `partial` after `git commit -- <path>`. */
export default async function postCommit(
  repo: Repository,
  [how]: readonly string[],
): Promise<number> {
  if (how === 'partial' && !isReadOnly()) await mendIndex(repo);
  if (!isReadOnly()) await forgetCommittedLines(repo);
  if (isRebasing(repo)) return DONE;
  const isAmend = (
    await repo.git(['log', '--walk-reflogs', '-1', '--no-show-signature', '--format=%gs', 'HEAD'])
  ).startsWith('commit (amend)');
  const parent = await commitOf(repo, isAmend ? 'HEAD@{1}' : 'HEAD^');
  const [before, committed] = [treeSnapshot(repo, parent), treeSnapshot(repo, 'HEAD')];
  await nameLosses(repo, parent, before, committed);
  // The first line of the list is the step that has just been made.
  if (
    repo.state('sequencer/todo').length > 1 ||
    (await committed.version(HANDOFF_FOLDER)) === undefined
  )
    return DONE;

  const journal = await validate(repo, committed);
  await warn(
    (await newSecrets([await editsOf([before], committed)], journal.options.allowSecrets)).flat(),
  );
  await regenerate(repo, committed, journal);
  const { trunk } = journal.options;
  if (trunk && (await isOffTrunk(repo, trunk))) {
    await warn(await trunkFindings(repo, trunk, await forkPoint(repo, trunk), 'HEAD'));
    if (await commitOf(repo, 'HEAD^2')) return DONE;
  }
  const [start] = repo.state('sequencer/head');
  if (start)
    await logMissed(
      repo,
      treeSnapshot(repo, start),
      await occurrencesIn(repo, ['HEAD', `^${start}`]),
      journal,
    );
  else
    await logMissed(
      repo,
      before,
      await occurrencesBetween(repo, parent, committed, before),
      journal,
    );
  return DONE;
}
