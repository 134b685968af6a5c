// Say change "x" is logged, renamed to "y" and squashed. Git then shows only "y", so the lines of "x" seem to be
// unspent, and would stand for the steps of a new change that is given the name again.
import { FRAGMENTS_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { linesAddedBetween } from '../history/growth.js';
import { type Statement, statementsOf } from '../history/statements.js';
import { readCommits } from '../repo/commits.js';
import { isPartialClone } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot } from '../repo/tree.js';
import { type Occurrence, occurrencesIn } from './occurrences.js';

function tellsOfProposal({ key }: Statement): boolean {
  return key === 'openspec-propose';
}

/** Whether the commit that brought the line proposed a change of another name, which none of its lines names. */
async function cameWithAnotherProposal(
  repo: Repository,
  { line, change }: Statement,
  tip: string,
): Promise<boolean> {
  const [commit] = await readCommits(repo, [`-S${line}`], [tip], [HISTORY_FILE, FRAGMENTS_FOLDER]);
  if (!commit) return false;
  const lines = await linesAddedBetween(
    pastSnapshot(repo, commit.parents[0]),
    pastSnapshot(repo, commit.oid),
  );
  const named = new Set(lines.flatMap(statementsOf).map((statement) => statement.change));
  const occurrences = await occurrencesIn(repo, [`${commit.oid}^!`]);
  const proposed = occurrences.flatMap(({ transition }) =>
    transition.tag === 'openspec-propose' ? transition.change : [],
  );
  return !proposed.some((name) => name === change) && proposed.some((name) => !named.has(name));
}

/** Those of the statements, which all name the occurrence's change, that are about an earlier one of that name. */
export async function aboutFormerNamesake(
  repo: Repository,
  { transition, parent }: Occurrence,
  statements: readonly Statement[],
): Promise<Statement[]> {
  const [first, second] = statements.filter(tellsOfProposal);
  const mayBeReused = second !== undefined || transition.tag === 'openspec-propose';
  // The search would fetch each old version of the history.
  if (!first || !parent || !mayBeReused || transition.implied || isPartialClone(repo)) return [];
  if (!(await cameWithAnotherProposal(repo, first, parent))) return [];
  return statements.slice(0, second && statements.indexOf(second));
}
