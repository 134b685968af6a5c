// The rule that a published event or history line is never edited or removed without a reason.
import { subtract } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { boundaryOf, type Commit, mergeBases, readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { type Loss, lossesBetween } from './losses.js';

export const REWRITE_TRAILER = /^[ \t*-]*Handoff-Rewrite:[ \t]*\S/im;
const REVERT = /^This reverts commit [0-9a-f]{7,}|^(?:Revert|Reapply) "/m;

/** The old tip of a remote branch, and the `git log` arguments that name the remote's other branches. */
export interface ReplacedTip {
  commit: string;
  otherBranches: string[];
}

interface Push {
  tip: string;
  /** What is not published yet. */
  commits: readonly Commit[];
  /** The published commits that those are built on. */
  boundary: readonly string[];
  replaces?: ReplacedTip | undefined;
}

function lostBetween(repo: Repository, from: string | undefined, to: string): Promise<Loss[]> {
  return lossesBetween(repo, treeSnapshot(repo, from), treeSnapshot(repo, to));
}

/** `losses` less those that `lossesOf` gives for any of the commits. It is called only while something is left. */
async function unexplained<T>(
  losses: Loss[],
  commits: readonly T[],
  lossesOf: (commit: T) => Promise<Loss[]>,
): Promise<Loss[]> {
  let left = losses;
  for (const commit of commits) {
    if (left.length === 0) break;
    left = subtract(left, await lossesOf(commit), (loss) => loss.content);
  }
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
  const losses = await lostBetween(repo, replaces.commit, tip);
  return unexplained(losses, boundaryOf(dropped), (stillPublished) =>
    lostBetween(repo, stillPublished, tip),
  );
}

/** What the tip lacks of one published commit. If the push merges in another that removed it, that was judged at its own push. */
async function droppedSince(
  repo: Repository,
  base: string,
  { tip, boundary }: Push,
): Promise<Loss[]> {
  const others = boundary.filter((other) => other !== base);
  return unexplained(await lostBetween(repo, base, tip), others, async (other) => {
    const [fork] = await mergeBases(repo, base, other);
    return lostBetween(repo, fork, other);
  });
}

/** The published events and history lines that the push edits or removes, and that no message or revert accounts for. */
export async function rewriteFindings(repo: Repository, push: Push): Promise<Finding[]> {
  const { commits, boundary, replaces } = push;
  if (commits.some(({ message }) => REWRITE_TRAILER.test(message))) return [];
  const lossesByBase = new Map<string, Loss[]>();
  if (replaces) lossesByBase.set(replaces.commit, await droppedByForce(repo, push));
  for (const base of boundary) lossesByBase.set(base, await droppedSince(repo, base, push));

  const reverts = commits.filter(({ message }) => REVERT.test(message));
  const findings = new Map<string, Finding>();
  for (const [base, losses] of lossesByBase) {
    const fix = `put it back from commit ${base.slice(0, 12)}, or say why with \`git commit --allow-empty -m "Handoff-Rewrite: <why>"\``;
    const notReverted = await unexplained(losses, reverts, ({ oid, parents }) =>
      lostBetween(repo, parents[0], oid),
    );
    for (const { path, line, name, content } of notReverted) {
      findings.set(content, {
        rule: 'rewritten',
        path,
        line,
        message: `published ${name} was edited or removed`,
        fix,
      });
    }
  }
  return [...findings.values()];
}
