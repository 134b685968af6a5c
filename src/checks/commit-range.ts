// The rules that pre-push and `check` share.
import { type Finding, isInvalid, type Verdict } from '../core/findings.js';
import { CONFIG_FILE, EVENTS_FOLDER, HANDOFF_FILE, HANDOFF_FOLDER } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { sameBytes } from '../core/text.js';
import type { Journal } from '../journal/journal.js';
import { RC_FILES } from '../store/read-config.js';
import { readJournal } from '../store/read-journal.js';
import { boundaryOf, readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { renderIsUntracked } from '../repo/working-tree.js';
import { type Replaced, rewriteFindings } from './append-only.js';
import { commitsOnNoRemote } from '../repo/remotes.js';
import { findSecrets } from '../secrets/scan.js';
import { compareWithParents, readScannedJournal } from './faults.js';
import { type PushedSecret, secretsIn, textInRender } from './pushed-secrets.js';
import { handoffFinding } from '../handoff-file/staleness.js';

export interface Range {
  tip: string;
  /** `git log` arguments that name what is published already. */
  published: string[];
  /** The commit that `tip` replaces on a remote branch, if it is known here. */
  replaces?: Replaced | undefined;
  /** In a push, what another remote already has is out, and cannot be kept in. */
  isPush?: boolean;
}

function describePushed({ commit, finding }: PushedSecret, remark: string): Finding {
  return {
    ...finding,
    message: `commit ${commit.slice(0, 12)}, ${remark}, holds ${finding.message}`,
  };
}

/** Whether the secret is still there at the tip, wherever it stands now. */
async function secretsAtTip(
  repo: Repository,
  snapshot: Snapshot,
  allowed: string[] | undefined,
): Promise<(finding: Finding) => boolean> {
  const { findings } = await readScannedJournal(repo, snapshot);
  const subjects = new Set(
    findings.filter(({ rule }) => rule === 'secret').map(({ subject }) => subject),
  );
  const render = textInRender(await snapshot.read(HANDOFF_FILE).catch(ignoreUnreadable));
  const isInRender = (await findSecrets([render], allowed)).length > 0;
  return ({ path, subject }) => (path === HANDOFF_FILE ? isInRender : subjects.has(subject));
}

/** A fork must be able to follow an upstream that once leaked a secret and has removed it. */
async function weighSecrets(
  repo: Repository,
  { tip, isPush }: Range,
  secrets: readonly PushedSecret[],
  allowed: string[] | undefined,
): Promise<Verdict> {
  const verdict: Verdict = { errors: [], warnings: [] };
  const unpublished = isPush && secrets.length > 0 ? await commitsOnNoRemote(repo, tip) : undefined;
  const isOut = ({ commit }: PushedSecret): boolean =>
    unpublished !== undefined && !unpublished.has(commit);
  const isAtTip = secrets.some(isOut)
    ? await secretsAtTip(repo, treeSnapshot(repo, tip), allowed)
    : undefined;
  for (const secret of secrets) {
    if (!isOut(secret))
      verdict.errors.push(describePushed(secret, 'which `git rebase -i` can rewrite'));
    else if (isAtTip?.(secret.finding)) verdict.errors.push(describePushed(secret, 'like the tip'));
    else verdict.warnings.push(describePushed(secret, 'which another remote has already'));
  }
  return verdict;
}

async function hasSameJournal(a: Snapshot, b: Snapshot): Promise<boolean> {
  const [eventsOfA, eventsOfB] = await Promise.all(
    [a, b].map((side) => side.version(EVENTS_FOLDER).catch(ignoreUnreadable)),
  );
  const [configOfA, configOfB] = await Promise.all(
    [a, b].map((side) => side.read(CONFIG_FILE).catch(ignoreUnreadable)),
  );
  return eventsOfA === eventsOfB && sameBytes(configOfA, configOfB);
}

/** A stale HANDOFF.md is the range's fault unless its journal is that of one of `bases`. */
export async function checkStaleness(
  repo: Repository,
  snapshot: Snapshot,
  journal: Journal,
  bases: readonly Snapshot[],
): Promise<Verdict> {
  const finding = journal.options.trunk
    ? undefined
    : await handoffFinding(snapshot, journal, 'run `git handoff sync --commit` on that branch');
  const lacksOne =
    journal.events === 0 || !(await snapshot.read(HANDOFF_FILE).catch(ignoreUnreadable));
  if (!finding || (lacksOne && (await renderIsUntracked(repo))))
    return { errors: [], warnings: [] };
  const inherited = (
    await Promise.all(bases.map((base) => hasSameJournal(base, snapshot)))
  ).includes(true);
  return finding.rule === 'stale' && !inherited
    ? { errors: [finding], warnings: [] }
    : { errors: [], warnings: [finding] };
}

/** Judges the commits from `published` up to `tip`, and never the working tree. */
export async function checkRange(repo: Repository, range: Range): Promise<Verdict> {
  const { tip, published, replaces } = range;
  const commits = await readCommits(
    repo,
    ['--full-history', '--sparse', '--raw', '-c'],
    [tip, '--not', ...published],
    [HANDOFF_FOLDER, HANDOFF_FILE, ...RC_FILES],
  );
  const boundary = boundaryOf(commits);
  const rewrites = await rewriteFindings(repo, { tip, commits, boundary, replaces });
  if (commits.length === 0) return { errors: rewrites, warnings: [] };
  const bases = boundary.map((oid) => treeSnapshot(repo, oid));
  const snapshot = treeSnapshot(repo, tip);
  const journal = await readJournal(repo, snapshot);
  const verdicts = await Promise.all([
    compareWithParents(repo, journal, bases, isInvalid),
    checkStaleness(repo, snapshot, journal, bases),
  ]);
  const { allowSecrets } = journal.options;
  verdicts.push(
    await weighSecrets(repo, range, await secretsIn(repo, commits, allowSecrets), allowSecrets),
  );
  return {
    errors: [...verdicts.flatMap(({ errors }) => errors), ...rewrites],
    warnings: verdicts.flatMap(({ warnings }) => warnings),
  };
}
