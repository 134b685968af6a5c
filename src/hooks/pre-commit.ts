import { readFileSync } from 'node:fs';
import { Refusal } from '../core/errors.js';
import { type Finding, isInvalid, type Verdict } from '../core/findings.js';
import { isEventFile } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { listSome, splitLines, textOf } from '../core/text.js';
import type { Journal } from '../journal/journal.js';
import { judgeAgainst } from '../judge/journal.js';
import { type Edit, editsOf, newSecrets } from '../judge/new-secrets.js';
import { readJournal } from '../read/journal.js';
import { stage } from '../repo/git-index.js';
import { isOffTrunk, isStopped } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import { isReadOnly } from '../repo/read-only.js';
import type { Repository } from '../repo/repository.js';
import { type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { printVerdict } from '../terminal/findings.js';
import { note } from '../terminal/output.js';
import { divertForCommit } from '../write/divert.js';
import { logForCommit, type PendingCommit, renderForCommit, type Staging, withoutAbandonedLines } from '../write/staged.js';
import { DONE, PASS_ON, STOP } from '../core/hook-codes.js';

/** A merge, a pick or a rebase may bring a reference without its target, and its author cannot help that. */
function carriesOthersWork(repo: Repository): boolean {
  return isStopped(repo) || repo.hasState('MERGE_MSG') || repo.hasState('SQUASH_MSG');
}

/** The places, as `path:line`, of the lines that no parent has in that file. */
function newLines(edits: readonly Edit[]): Set<string> {
  return new Set(edits.flatMap(({ path, before, after }) => {
    const old = new Set(before.flatMap((bytes) => splitLines(textOf(bytes))));
    return splitLines(textOf(after)).flatMap((text, index) => (old.has(text) ? [] : [`${path}:${index + 1}`]));
  }));
}

async function judge(repo: Repository, journal: Journal, parents: readonly Snapshot[], edits: readonly Edit[]): Promise<Verdict> {
  const written = journal.findings.some(({ rule }) => rule === 'unknown-reference') && !carriesOthersWork(repo) ? newLines(edits) : undefined;
  const mayBlock = (finding: Finding): boolean => isInvalid(finding) || (finding.rule === 'unknown-reference' && written?.has(`${finding.path}:${finding.line}`) === true);
  const { errors, warnings } = await judgeAgainst(repo, journal, parents, mayBlock);
  return { errors: [...errors, ...(await newSecrets([edits], journal.options.allowSecrets)).flat()], warnings };
}

/** A file that cannot be written must neither block the commit nor cost it the other file. */
function goOn(error: unknown): Staging {
  if (!(error instanceof Refusal)) throw error;
  note(error.message);
  return new Map();
}

async function complete(repo: Repository, staged: PendingCommit): Promise<void> {
  const commit = await withoutAbandonedLines(repo, staged);
  const { trunk } = commit.journal.options;
  if (trunk && await isOffTrunk(repo, trunk)) {
    await stage(repo, await divertForCommit(repo, commit, trunk));
  } else {
    await stage(repo, new Map([...await renderForCommit(repo, commit).catch(goOn), ...await logForCommit(repo, commit).catch(goOn)]));
  }
}

/** `tree` is the index. The unstaged files under `.handoff/events/` come on stdin, from a git that the shell starts beside Node. */
export default async function preCommit(repo: Repository, [tree]: readonly string[]): Promise<number> {
  const memo: TreeMemo = new Map();
  const [index, head] = [treeSnapshot(repo, tree, memo), treeSnapshot(repo, 'HEAD', memo)];
  const parents = [head, ...repo.state('MERGE_HEAD').map((commit) => treeSnapshot(repo, commit, memo))] as const;
  const [journal, edits] = await Promise.all([readJournal(repo, index), editsOf(parents, index)]);
  const verdict = await judge(repo, journal, parents, edits);
  await printVerdict('stderr', verdict);
  if (verdict.errors.length > 0) {
    note('commit refused: mend the above, stage it with `git add`, and commit again');
    return STOP;
  }
  if (isReadOnly()) return PASS_ON;

  const addsEvents = edits.some(({ path, before }) => isEventFile(path) && before.length === 0);
  await withWriteLock(repo, async () => complete(repo, { head, index, working: await workingSnapshot(repo), journal, addsEvents }));
  const unstaged = [...new Set(readFileSync(0, 'utf8').split('\0'))].filter(isEventFile);
  if (unstaged.length > 0) note(`not staged, so not in this commit: ${listSome(unstaged)}; \`git add .handoff\` takes them in`);
  return DONE;
}
