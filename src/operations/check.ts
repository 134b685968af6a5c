import { checkRange, checkStaleness } from '../checks/commit-range.js';
import { readScannedJournal } from '../checks/faults.js';
import { trunkFindings } from '../checks/trunk-only-files.js';
import { Refusal } from '../core/errors.js';
import { combineVerdicts, isInvalid, type Verdict, verdictOf } from '../core/findings.js';
import { faultsOf } from '../journal/journal.js';
import { isAncestor, mergeBases, shallowCommits } from '../repo/commits.js';
import { commitOf, defaultBranches, requireRevision } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { readConfig } from '../store/read-config.js';

export interface CheckResult extends Verdict {
  /** Undefined if the whole journal at the tip was checked. */
  base: string | undefined;
  tip: string;
}

async function trunkAt(repo: Repository, commit: string): Promise<string | undefined> {
  return (await readConfig(treeSnapshot(repo, commit))).options.trunk;
}

/** The branch that `tip` is to be merged into, if `tip` is ahead of it. */
async function defaultBase(repo: Repository, tip: string): Promise<string | undefined> {
  const branches = await defaultBranches(
    repo,
    repo.env.GITHUB_BASE_REF || (await trunkAt(repo, tip)),
  );
  const refs = ['refs/remotes/origin/', 'refs/heads/'].flatMap((prefix) =>
    branches.map((branch) => prefix + branch),
  );
  for (const ref of refs) {
    const base = await commitOf(repo, ref);
    if (base) return (await isAncestor(repo, tip, base)) ? undefined : base;
  }
  return undefined;
}

/** With no base, nothing counts as inherited. */
async function checkWholeJournal(repo: Repository, tip: string): Promise<Verdict> {
  const snapshot = treeSnapshot(repo, tip);
  const journal = await readScannedJournal(repo, snapshot);
  const faults = verdictOf(
    faultsOf(journal),
    (finding) => isInvalid(finding) || finding.rule === 'secret',
  );
  return combineVerdicts([faults, await checkStaleness(repo, snapshot, journal, [])]);
}

async function checkBranch(repo: Repository, base: string, tip: string): Promise<Verdict> {
  const isShallow = shallowCommits(repo).size > 0;
  if (isShallow && (await mergeBases(repo, base, tip)).length === 0) {
    throw new Refusal(
      'this shallow clone lacks the start of the range; run `git fetch --unshallow` (in GitHub Actions, check out with fetch-depth: 0)',
    );
  }
  const { errors, warnings } = await checkRange(repo, { tip, published: [base] });
  // The base's setting counts, so that the pull request which turns trunk mode on can pass.
  const trunk = await trunkAt(repo, base);
  const generatedFiles = trunk ? await trunkFindings(repo, trunk, base, tip) : [];
  return { errors: [...errors, ...generatedFiles], warnings };
}

/** Applies the pre-push rules to `<base>..<tip>`, or to what one revision adds to the default branch. */
export async function check(
  repo: Repository,
  { range = 'HEAD' }: { range?: string } = {},
): Promise<CheckResult> {
  const ends = await Promise.all(
    range.split(/\.{2,3}/).map((end) => requireRevision(repo, end || 'HEAD')),
  );
  const tip = ends.at(-1) as string;
  const base = ends.at(-2) ?? (await defaultBase(repo, tip));
  const verdict = base ? await checkBranch(repo, base, tip) : await checkWholeJournal(repo, tip);
  return { base, tip, ...verdict };
}
