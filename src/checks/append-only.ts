import { subtract } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { boundaryOf, type Commit, mergeBases, readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { type Loss, lossesBetween } from './losses.js';

export const REWRITE_TRAILER = /^[ \t*-]*Handoff-Rewrite:[ \t]*\S/im;
const REVERT = /^This reverts commit [0-9a-f]{7,}|^(?:Revert|Reapply) "/m;

/** The old tip of a remote branch, and the `git log` arguments that name the remote's other branches. */
export interface Replaced {
  commit: string;
  otherBranches: string[];
}

export interface Push {
  tip: string;
  /** What is not published yet, and the published commits that it is built on. */
  commits: readonly Commit[];
  boundary: readonly string[];
  replaces?: Replaced | undefined;
}

function between(repo: Repository, from: string | undefined, to: string): Promise<Loss[]> {
  return lossesBetween(repo, treeSnapshot(repo, from), treeSnapshot(repo, to));
}

/** `losses` less those that each of the ranges shows too. A range is only looked at while something is left. */
async function excusing(
  repo: Repository,
  losses: Loss[],
  ranges: readonly (() => Promise<[string | undefined, string]>)[],
): Promise<Loss[]> {
  let left = losses;
  for (const range of ranges)
    if (left.length > 0)
      left = subtract(left, await between(repo, ...(await range())), (loss) => loss.content);
  return left;
}

/** What a forced push takes off the remote altogether: the records of commits that no other branch has. */
async function droppedByForce(
  repo: Repository,
  { tip, boundary, replaces }: Push,
): Promise<Loss[]> {
  if (!replaces || boundary.includes(replaces.commit)) return [];
  const dropped = await readCommits(
    repo,
    [],
    [replaces.commit, '--not', tip, ...replaces.otherBranches],
    [],
  );
  if (dropped.length === 0) return [];
  return excusing(
    repo,
    await between(repo, replaces.commit, tip),
    boundaryOf(dropped).map((kept) => async () => [kept, tip]),
  );
}

/** The published events and history lines that the push edits or removes, and that no message or revert accounts for. */
export async function rewriteFindings(repo: Repository, push: Push): Promise<Finding[]> {
  const { tip, commits, boundary, replaces } = push;
  if (commits.some(({ message }) => REWRITE_TRAILER.test(message))) return [];
  const lossesByBase = new Map([[replaces?.commit ?? '', await droppedByForce(repo, push)]]);
  for (const base of boundary) {
    // What another published commit removed was judged when that was pushed.
    const others = boundary.filter((other) => other !== base);
    lossesByBase.set(
      base,
      await excusing(
        repo,
        await between(repo, base, tip),
        others.map((other) => async () => [(await mergeBases(repo, base, other))[0], other]),
      ),
    );
  }
  const reverts = commits.filter(({ message }) => REVERT.test(message));
  const findings = new Map<string, Finding>();
  for (const [base, losses] of lossesByBase) {
    const fix = `put it back from commit ${base.slice(0, 12)}, or say why with \`git commit --allow-empty -m "Handoff-Rewrite: <why>"\``;
    for (const { path, line, name, content } of await excusing(
      repo,
      losses,
      reverts.map(({ oid, parents }) => async () => [parents[0], oid]),
    )) {
      findings.set(content, {
        rule: 'rewritten',
        path,
        line,
        message: `published ${name} was edited or removed; ${fix}`,
      });
    }
  }
  return [...findings.values()];
}
