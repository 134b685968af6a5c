import { readFileSync } from 'node:fs';
import { Refusal } from '../core/errors.js';
import { type Finding, isInvalid, type Verdict } from '../core/findings.js';
import { HANDOFF_FOLDER, isEventFile } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import type { Journal } from '../journal/journal.js';
import { compareWithParents } from '../checks/faults.js';
import { type Edit, editsOf, newSecrets } from '../checks/new-secrets.js';
import { readJournal } from '../store/read-journal.js';
import { occurrencesBetween } from '../history-log/occurrences.js';
import { stage } from '../repo/git-index.js';
import { commitOf, isOffTrunk, isStopped } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import { isReadOnly } from '../repo/read-only.js';
import type { Repository } from '../repo/repository.js';
import { type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { printVerdict } from '../terminal/findings.js';
import { note } from '../terminal/output.js';
import { pendingLines } from '../history-log/pending-lines.js';
import { additionsOffTrunk } from '../trunk/commit-off-trunk.js';
import {
  logForCommit,
  type PendingCommit,
  renderForCommit,
  type Staging,
  withoutAbandonedLines,
} from '../commit/additions.js';
import { DONE, PASS_ON, STOP } from '../core/hook-table.js';

/** A merge, a pick or a rebase may bring a reference without its target, and its author cannot help that. */
async function carriesOthersWork(repo: Repository): Promise<boolean> {
  return repo.hasState('MERGE_MSG') || repo.hasState('SQUASH_MSG') || isStopped(repo);
}

/** The places, as `path:line`, of the lines that no parent has in that file. */
function newLines(edits: readonly Edit[]): Set<string> {
  return new Set(
    edits.flatMap(({ path, before, after }) => {
      const old = new Set(before.flatMap((bytes) => splitLines(textOf(bytes))));
      return splitLines(textOf(after)).flatMap((text, index) =>
        old.has(text) ? [] : [`${path}:${index + 1}`],
      );
    }),
  );
}

async function judge(
  repo: Repository,
  journal: Journal,
  parents: readonly Snapshot[],
  edits: readonly Edit[],
): Promise<Verdict> {
  const written =
    journal.findings.some(({ rule }) => rule === 'unknown-reference') &&
    !(await carriesOthersWork(repo))
      ? newLines(edits)
      : undefined;
  const mayBlock = (finding: Finding): boolean =>
    isInvalid(finding) ||
    (finding.rule === 'unknown-reference' &&
      written?.has(`${finding.path}:${finding.line}`) === true);
  const { errors, warnings } = await compareWithParents(repo, journal, parents, mayBlock);
  return {
    errors: [...errors, ...(await newSecrets([edits], journal.options.allowSecrets)).flat()],
    warnings,
  };
}

/** A file that cannot be written must neither block the commit nor cost it the other file. */
function goOn(error: unknown): Staging {
  if (!(error instanceof Refusal)) throw error;
  note(error.message);
  return new Map();
}

/** The lock is for the history, which is read and then written. HANDOFF.md is replaced in one step, and nothing is lost with it. */
async function complete(repo: Repository, commit: PendingCommit): Promise<void> {
  const { trunk } = commit.journal.options;
  if (trunk && (await isOffTrunk(repo, trunk))) {
    return withWriteLock(repo, async () =>
      stage(repo, await additionsOffTrunk(repo, await withoutAbandonedLines(repo, commit), trunk)),
    );
  }
  const touchesHistory = commit.occurrences.length > 0 || pendingLines(repo).length > 0;
  const log = async (): Promise<Staging> =>
    logForCommit(repo, await withoutAbandonedLines(repo, commit));
  return stage(
    repo,
    new Map([
      ...(await renderForCommit(repo, commit).catch(goOn)),
      ...(touchesHistory ? await withWriteLock(repo, log).catch(goOn) : []),
    ]),
  );
}

export default async function preCommit(repo: Repository): Promise<number> {
  // The shell sends the index as a tree id, which git works out while Node is starting.
  const tree = readFileSync(0, 'latin1').trim();
  if (!tree) throw new Refusal('git could not read the index, so the commit was not checked');
  const memo: TreeMemo = new Map();
  const [index, head] = [treeSnapshot(repo, tree, memo), treeSnapshot(repo, 'HEAD', memo)];
  const parents = [
    head,
    ...repo.state('MERGE_HEAD').map((commit) => treeSnapshot(repo, commit, memo)),
  ] as const;
  const [journal, edits, parent] = await Promise.all([
    readJournal(repo, index),
    editsOf(parents, index),
    commitOf(repo, 'HEAD'),
  ]);
  const verdict = await judge(repo, journal, parents, edits);
  await printVerdict('stderr', verdict);
  if (verdict.errors.length > 0) {
    note('commit refused: mend the above, stage it with `git add`, and commit again');
    return STOP;
  }
  if (isReadOnly() || (await index.version(HANDOFF_FOLDER)) === undefined) return PASS_ON;

  const addsEvents = edits.some(({ path, before }) => isEventFile(path) && before.length === 0);
  await complete(repo, {
    head,
    index,
    working: await workingSnapshot(repo),
    journal,
    addsEvents,
    occurrences: await occurrencesBetween(repo, parent, index, head),
  });
  return DONE;
}
