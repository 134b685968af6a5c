import { Refusal } from '../core/errors.js';
import { isInvalid, type Verdict, verdictOf } from '../core/findings.js';
import { faultsOf, readScannedJournal } from '../checks/faults.js';
import { checkRange, checkStaleness } from '../checks/commit-range.js';
import { trunkFindings } from '../checks/trunk-only-files.js';
import { readConfig } from '../store/read-config.js';
import { isAncestor, mergeBases, shallowCommits } from '../repo/commits.js';
import { commitOf, defaultBranches, requireCommit } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { printAnnotations, printVerdict, tally } from '../terminal/findings.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

/** The branch that `tip` is to be merged into, if `tip` is ahead of it. */
async function defaultBase(repo: Repository, tip: string): Promise<string | undefined> {
  const { trunk } = (await readConfig(treeSnapshot(repo, tip))).options;
  const branches = process.env.GITHUB_BASE_REF
    ? [process.env.GITHUB_BASE_REF]
    : await defaultBranches(repo, trunk);
  for (const ref of ['refs/remotes/origin/', 'refs/heads/'].flatMap((prefix) =>
    branches.map((branch) => prefix + branch),
  )) {
    const base = await commitOf(repo, ref);
    if (base) return (await isAncestor(repo, tip, base)) ? undefined : base;
  }
  return undefined;
}

/** With no base, nothing counts as inherited. */
async function judgeWhole(repo: Repository, tip: string): Promise<Verdict> {
  const snapshot = treeSnapshot(repo, tip);
  const journal = await readScannedJournal(repo, snapshot);
  const { errors, warnings } = await checkStaleness(repo, snapshot, journal, []);
  return verdictOf(
    [...faultsOf(journal), ...errors, ...warnings],
    (finding) => isInvalid(finding) || finding.rule === 'secret' || errors.includes(finding),
  );
}

async function judgeBranch(repo: Repository, base: string, tip: string): Promise<Verdict> {
  if (shallowCommits(repo).size > 0 && (await mergeBases(repo, base, tip)).length === 0) {
    throw new Refusal(
      'this shallow clone lacks the start of the range; run `git fetch --unshallow` (in GitHub Actions, check out with fetch-depth: 0)',
    );
  }
  const { errors, warnings } = await checkRange(repo, { tip, published: [base] });
  // The base's setting counts, so that the pull request which turns trunk mode on can pass.
  const { trunk } = (await readConfig(treeSnapshot(repo, base))).options;
  return {
    errors: [...errors, ...(trunk ? await trunkFindings(repo, trunk, base, tip) : [])],
    warnings,
  };
}

export default defineCommand({
  summary: 'Apply the pre-push rules to a range of commits, for CI; needs no install',
  operands: { usage: '[<base>..<tip>]', most: 1 },
  flags: {},
  examples: ['check', 'check origin/main..HEAD'],
  async run({ repo, operands: [range] }) {
    const ends = (range ?? 'HEAD').split(/\.{2,3}/);
    const [tip = '', named] = await Promise.all(
      ends.reverse().map((end) => requireCommit(repo, end || 'HEAD')),
    );
    const base = named ?? (await defaultBase(repo, tip));
    const verdict = base ? await judgeBranch(repo, base, tip) : await judgeWhole(repo, tip);
    if (process.env.GITHUB_ACTIONS) printAnnotations(verdict);
    else await printVerdict('stdout', verdict);
    print(`checked ${base ? `${base.slice(0, 12)}..` : ''}${tip.slice(0, 12)}: ${tally(verdict)}`);
    return verdict.errors.length > 0 ? 1 : 0;
  },
});
