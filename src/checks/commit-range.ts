// The rules that pre-push and `check` share.
import {
  combineVerdicts,
  type Finding,
  isInvalid,
  type Verdict,
  verdictOf,
} from '../core/findings.js';
import {
  CONFIG_FILE,
  EVENTS_FOLDER,
  HANDOFF_FILE,
  HANDOFF_FOLDER,
  RC_FILES,
} from '../core/layout.js';
import { ignoreUnreadable, readIfReadable, type Snapshot } from '../core/snapshot.js';
import { sameBytes } from '../core/text.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import type { CondensedJournal } from '../journal/journal.js';
import { boundaryOf, type Commit, readCommits } from '../repo/commits.js';
import { commitsOnNoRemote } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { renderIsUntracked } from '../repo/working-tree.js';
import { findSecrets } from '../secrets/scan.js';
import { readJournalToRender } from '../store/read-journal.js';
import { type ReplacedTip, rewriteFindings } from './append-only.js';
import { compareWithParents, readScannedJournal } from './faults.js';
import { type PushedSecret, secretsIn, textInRender } from './pushed-secrets.js';

export interface CommitRange {
  tip: string;
  /** `git log` arguments that name what is published already. */
  published: string[];
  /** The commit that `tip` replaces on a remote branch, if it is known here. */
  replaces?: ReplacedTip | undefined;
  /** In a push, what another remote already has is out, and cannot be kept in. */
  isPush?: boolean;
}

function withCommit({ commit, finding }: PushedSecret, remark: string): Finding {
  return {
    ...finding,
    message: `commit ${commit.slice(0, 12)}, ${remark}, holds ${finding.message}`,
  };
}

/** Returns the test of whether a secret is still there at the tip, wherever it stands now. */
async function secretsAtTip(
  repo: Repository,
  tip: string,
  allowed: string[] | undefined,
): Promise<(finding: Finding) => boolean> {
  const snapshot = treeSnapshot(repo, tip);
  const { findings } = await readScannedJournal(repo, snapshot);
  const subjects = new Set(
    findings.filter(({ rule }) => rule === 'secret').map(({ subject }) => subject),
  );
  const render = textInRender(await readIfReadable(snapshot, HANDOFF_FILE));
  const isInRender = (await findSecrets([render], allowed)).length > 0;
  return ({ path, subject }) => (path === HANDOFF_FILE ? isInRender : subjects.has(subject));
}

/** A fork must be able to follow an upstream that once leaked a secret and has removed it. */
async function checkSecrets(
  repo: Repository,
  { tip, isPush }: CommitRange,
  commits: readonly Commit[],
  allowed: string[] | undefined,
): Promise<Verdict> {
  const verdict: Verdict = { errors: [], warnings: [] };
  const secrets = await secretsIn(repo, commits, allowed);
  if (secrets.length === 0) return verdict;
  const unpublished = isPush
    ? await commitsOnNoRemote(repo, tip)
    : new Set(commits.map(({ oid }) => oid));
  const isOut = ({ commit }: PushedSecret): boolean => !unpublished.has(commit);
  const isAtTip = secrets.some(isOut) ? await secretsAtTip(repo, tip, allowed) : undefined;
  for (const secret of secrets) {
    if (!isOut(secret))
      verdict.errors.push(withCommit(secret, 'which `git rebase -i` can rewrite'));
    else if (isAtTip?.(secret.finding)) verdict.errors.push(withCommit(secret, 'like the tip'));
    else verdict.warnings.push(withCommit(secret, 'which another remote has already'));
  }
  return verdict;
}

async function hasSameJournal(a: Snapshot, b: Snapshot): Promise<boolean> {
  const eventsOf = (side: Snapshot): Promise<string | undefined> =>
    side.version(EVENTS_FOLDER).catch(ignoreUnreadable);
  if ((await eventsOf(a)) !== (await eventsOf(b))) return false;
  return sameBytes(await readIfReadable(a, CONFIG_FILE), await readIfReadable(b, CONFIG_FILE));
}

/** Where git ignores the events or HANDOFF.md, a commit has only one of the two. */
async function lacksIgnoredPart(
  repo: Repository,
  snapshot: Snapshot,
  journal: CondensedJournal,
): Promise<boolean> {
  const hasBoth = journal.events > 0 && (await readIfReadable(snapshot, HANDOFF_FILE));
  return !hasBoth && renderIsUntracked(repo);
}

/** A stale HANDOFF.md is the range's fault unless its journal is that of one of `bases`. */
export async function checkStaleness(
  repo: Repository,
  snapshot: Snapshot,
  journal: CondensedJournal,
  bases: readonly Snapshot[],
): Promise<Verdict> {
  const nothing = { errors: [], warnings: [] };
  if (journal.options.trunk) return nothing;
  const finding = await handoffFinding(
    snapshot,
    journal,
    'run `git handoff sync --commit` on that branch',
  );
  if (!finding || (await lacksIgnoredPart(repo, snapshot, journal))) return nothing;
  const isSameAsBase = await Promise.all(bases.map((base) => hasSameJournal(base, snapshot)));
  return verdictOf([finding], ({ rule }) => rule === 'stale' && !isSameAsBase.includes(true));
}

/** Every commit that is not published, parents first, each with the files of ours that it changes. */
export function unpublishedCommits(
  repo: Repository,
  tips: readonly string[],
  published: readonly string[],
  morePaths: readonly string[] = [],
): Promise<Commit[]> {
  const everyCommitWithItsFiles = ['--full-history', '--sparse', '--raw', '-c'];
  const ourPaths = [HANDOFF_FOLDER, HANDOFF_FILE, ...RC_FILES, ...morePaths];
  return readCommits(repo, everyCommitWithItsFiles, [...tips, '--not', ...published], ourPaths);
}

/** Checks the commits from `published` up to `tip`, and never the working tree. */
export async function checkRange(repo: Repository, range: CommitRange): Promise<Verdict> {
  const { tip, published, replaces } = range;
  const commits = await unpublishedCommits(repo, [tip], published);
  const boundary = boundaryOf(commits);
  const rewrites = {
    errors: await rewriteFindings(repo, { tip, commits, boundary, replaces }),
    warnings: [],
  };
  if (commits.length === 0) return rewrites;

  const bases = boundary.map((oid) => treeSnapshot(repo, oid));
  const snapshot = treeSnapshot(repo, tip);
  const journal = await readJournalToRender(repo, snapshot);
  const verdicts = await Promise.all([
    compareWithParents(repo, journal, bases, isInvalid),
    checkStaleness(repo, snapshot, journal, bases),
    checkSecrets(repo, range, commits, journal.options.allowSecrets),
  ]);
  return combineVerdicts([...verdicts, rewrites]);
}
