// Decides which transitions have their line, so that each gets exactly one.
import { groupBy } from '../core/collections.js';
import type { Snapshot } from '../core/snapshot.js';
import { splitByAge } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { assignTo, type Need, needOf } from '../history/needs.js';
import { acceptCompanions, acceptOwnWords } from '../history/own-words.js';
import { StatementPool } from '../history/statement-pool.js';
import { type Statement, statementsOf } from '../history/statements.js';
import type { Transition } from '../history/transition.js';
import type { Repository } from '../repo/repository.js';
import { Ledger } from './ledger.js';
import { LineIndex } from './line-index.js';
import type { Occurrence } from './occurrences.js';
import { Past } from './past.js';
import { Subjects } from './subjects.js';

export interface Evidence {
  /** Every line that there is now, committed or not. */
  lines: readonly string[];
  /** The snapshots before the first occurrence and after the last. */
  before: Snapshot;
  after: Snapshot;
}

export interface Coverage {
  /** The transitions that have no line. */
  unlogged: Transition[];
  /** The lines that stand for the others. */
  coveringLines: string[];
  /** Those of the unlogged that may have their line after all, which only a whole clone could tell. */
  inDoubt: Transition[];
}

/** An occurrence, and the statement that stands for it once one is found. */
interface Match {
  occurrence: Occurrence;
  need: Need;
  statement?: Statement | undefined;
}

function isOpen({ statement }: Match): boolean {
  return statement === undefined;
}

function fillFrom(pool: StatementPool, matches: readonly Match[]): void {
  for (const match of matches.filter(isOpen)) {
    match.statement = pool.take(match.need);
    if (match.statement) assignTo(match.need, match.statement);
  }
}

function openNeeds(matches: readonly Match[]): Need[] {
  return matches.filter(isOpen).map(({ need }) => need);
}

function spareAmong(statements: readonly Statement[], matches: readonly Match[]): Statement[] {
  const taken = new Set(matches.map(({ statement }) => statement));
  return statements.filter((statement) => !taken.has(statement));
}

/**
 * A line that describes no task can only be about a tick that it came with. That holds too where the
 * line is older by now, as after a squash, or gone, as after a revert: see `wasLoggedInCommit`.
 */
async function matchCompanions(
  matches: readonly Match[],
  statements: readonly Statement[],
  past: Past,
): Promise<void> {
  const ticks = matches.filter(({ need }) => need.unlabelled);
  if (!ticks.some(isOpen)) return;
  const byLine = groupBy(statements, ({ line }) => line);
  const uncommitted = new Set(spareAmong(statements, matches));
  // Those with no commit come last.
  for (const together of groupBy(ticks, ({ occurrence }) => occurrence.commit).values()) {
    const { occurrence } = together[0] as Match;
    const lines = await past.linesAddedWith(occurrence);
    const brought = lines.flatMap((line) => byLine.get(line) ?? statementsOf(line));
    const companions = occurrence.commit ? spareAmong(brought, together) : [...uncommitted];
    acceptCompanions(openNeeds(together), companions);
    fillFrom(new StatementPool(companions.filter((each) => uncommitted.has(each))), together);
    for (const statement of brought) uncommitted.delete(statement);
  }
}

/** Pairs the lines that came with the occurrences. Exact matches go first. */
async function matchNewStatements(
  matches: readonly Match[],
  statements: readonly Statement[],
  subjects: Subjects,
  past: Past,
): Promise<void> {
  const withText = statements.filter(({ text }) => text);
  fillFrom(new StatementPool(withText, 'verbatim'), matches);
  fillFrom(new StatementPool(spareAmong(statements, matches)), matches);
  if (!matches.some(isOpen)) return;
  const spare = spareAmong(statements, matches);
  for (const statement of spare) await subjects.forgetUnknownChange(statement);
  const describing = acceptOwnWords(openNeeds(matches), spare);
  fillFrom(new StatementPool([...describing]), matches);
  const others = spare.filter((statement) => !describing.has(statement));
  fillFrom(new StatementPool(others), matches);
  fillFrom(new StatementPool(spareAmong(others, matches), 'loose'), matches);
  await matchCompanions(matches, statements, past);
}

/** Looks among all lines for the open matches, and tells the outcome of each match. */
async function settle(matches: readonly Match[], ledger: Ledger, past: Past): Promise<Coverage> {
  for (const { occurrence, need, statement } of matches) {
    if (statement) ledger.use(statement, occurrence, need);
  }
  const coverage: Coverage = { unlogged: [], coveringLines: [], inDoubt: [] };
  for (const { occurrence, need, statement: matched } of matches) {
    past.notice(occurrence);
    const statement = matched ?? (await ledger.findUnused(occurrence, need));
    if (statement) {
      ledger.use(statement, occurrence, need);
      coverage.coveringLines.push(statement.line);
      continue;
    }
    ledger.promise(occurrence, need);
    const wasLogged = await ledger.wasLoggedInCommit(occurrence, need);
    if (!wasLogged) coverage.unlogged.push(occurrence.transition);
  }
  coverage.inDoubt = coverage.unlogged.filter((transition) => ledger.inDoubt.has(transition));
  return coverage;
}

/** Pairs occurrences with history lines, each of a line's statements with at most one. */
export async function coverageOf(
  repo: Repository,
  occurrences: readonly Occurrence[],
  { lines, before, after }: Evidence,
): Promise<Coverage> {
  if (occurrences.length === 0) return { unlogged: [], coveringLines: [], inDoubt: [] };
  const matches = occurrences.map((occurrence): Match => ({
    occurrence,
    need: needOf(occurrence.transition),
  }));
  const { old, added } = splitByAge(lines, allLines(await readLog(before)));
  const subjects = new Subjects(repo, after);
  const index = new LineIndex(old.concat(added), await subjects.lineParser());
  const newStatements = index.from(old.length);
  const past = new Past(repo);
  await matchNewStatements(matches, newStatements, subjects, past);

  const open = matches.filter(isOpen).map(({ occurrence }) => occurrence.transition);
  const mentioning = index.mentioning(open, old.length);
  if (openNeeds(matches).some(({ unlabelled }) => unlabelled))
    acceptOwnWords(openNeeds(matches), [...index.bareTaskStatements(), ...mentioning]);
  const statements = [...mentioning, ...newStatements];
  return settle(matches, new Ledger(statements, index, past, subjects), past);
}
