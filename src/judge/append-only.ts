import { subtract } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { type Commit, mergeBases } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { type Loss, lossesBetween } from './losses.js';

const REWRITE_TRAILER = /^[ \t*-]*Handoff-Rewrite:[ \t]*\S/im;
const REVERT = /^This reverts commit [0-9a-f]{7,}|^(?:Revert|Reapply) "/m;

/** The events and history lines of the `published` commits that `tip` has edited or removed, and that `commits` do not account for. */
export async function rewriteFindings(repo: Repository, tip: string, commits: readonly Commit[], published: readonly string[]): Promise<Finding[]> {
  if (commits.some(({ message }) => REWRITE_TRAILER.test(message))) return [];
  const between = (from: string | undefined, to: string): Promise<Loss[]> => lossesBetween(repo, treeSnapshot(repo, from), treeSnapshot(repo, to));
  const minus = (losses: Loss[], excused: Loss[]): Loss[] => subtract(losses, excused, (loss) => loss.content);
  const findings = new Map<string, Finding>();
  for (const base of published) {
    let losses = await between(base, tip);
    // What another published commit removed was judged when that was pushed.
    for (const other of published) {
      if (losses.length > 0 && other !== base) losses = minus(losses, await between((await mergeBases(repo, base, other))[0], other));
    }
    for (const { oid, parents, message } of commits) {
      if (losses.length > 0 && REVERT.test(message)) losses = minus(losses, await between(parents[0], oid));
    }
    for (const { path, line, name, content } of losses) {
      const fix = `put it back from commit ${base.slice(0, 12)}, or add a line "Handoff-Rewrite: <why>" with \`git commit --amend\``;
      findings.set(content, { rule: 'rewritten', path, line, message: `published ${name} was edited or removed; ${fix}` });
    }
  }
  return [...findings.values()];
}
