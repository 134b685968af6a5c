import { addTo, memoize, subtract } from '../core/collections.js';
import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER, PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { changeNames } from '../history/changes.js';
import {
  type Statement,
  statementFor,
  StatementPool,
  statementsOf,
} from '../history/statements.js';
import { allLines, readLog } from '../history/log.js';
import type { Transition } from '../history/transition.js';
import { readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot } from '../repo/tree.js';
import { apparentOccurrencesIn, type Occurrence, SNAPSHOT_FILES } from './occurrences.js';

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
}

/** The pathspecs of the commits that can show this transition. */
function sourcesOf(transition: Transition): string[] {
  if (!('change' in transition))
    return [transition.tag === 'plan-mode' ? PLAN_FILE : SNAPSHOT_FILES];
  return [
    `:(literal)${CHANGES_FOLDER}/${transition.change}`,
    `${ARCHIVED_CHANGES_FOLDER}/*${transition.change.replace(/[\\*?[]/g, '\\$&')}/*`,
  ];
}

/** Every line's statements, and what git's history says about which of them earlier transitions have used up. */
class Ledger {
  private readonly byKey = new Map<string, Statement[]>();
  private readonly lastOfEntry = new Map<string | undefined, Statement>();
  private readonly linesByCommit = new Map<string | undefined, Promise<string[]>>();
  private readonly walks = new Map<string, Promise<Transition[]>>();

  constructor(
    private readonly repo: Repository,
    statements: readonly Statement[],
  ) {
    for (const statement of statements) this.add(statement);
  }

  add(statement: Statement): void {
    addTo(this.byKey, statement.key, statement);
    this.lastOfEntry.set(statement.entry, statement);
  }

  /** A line that names the transition in full, and that no earlier one like it has used up. */
  async unspentNamed(
    { transition, parent }: Occurrence,
    { key, change, entry }: Statement,
  ): Promise<Statement | undefined> {
    const named = this.byKey.get(key)?.filter((statement) => statement.change === change) ?? [];
    // Of a plan entry's lines, only the last can tell the step that is happening now.
    if (named.length === 0 || (entry && this.lastOfEntry.get(entry)?.key !== key)) return undefined;
    const past = (parent ? await this.walk([parent], sourcesOf(transition)) : [])
      .map(statementFor)
      .filter((statement) => statement.change === change);
    // A change that one commit removes and the next adds to the archive is still the same change.
    const settled = transition.implied
      ? past.slice(
          0,
          past.findLastIndex((statement) => statement.key === 'openspec-archive-change') + 1,
        )
      : past;
    return named[settled.filter((statement) => statement.key === key).length];
  }

  /** A task's line that names no change can only be about one that existed when it was written. */
  async unspentUnnamed(
    { transition, parent }: Occurrence,
    needed: Statement,
  ): Promise<Statement | undefined> {
    const hasUnnamed = (statements: readonly Statement[]): boolean =>
      statements.some((statement) => statement.change === undefined);
    const alike = this.byKey.get(needed.key) ?? [];
    if (!parent || transition.tag !== 'openspec-apply-change' || !hasUnnamed(alike))
      return undefined;
    const [proposal] = await readCommits(
      this.repo,
      ['--remove-empty'],
      [parent],
      sourcesOf(transition).slice(0, 1),
    );
    const since = proposal
      ? subtract(
          alike,
          (await this.linesAt(proposal.parents[0])).flatMap(statementsOf),
          ({ line, key }) => `${key} ${line}`,
        )
      : [];
    if (!proposal || !hasUnnamed(since)) return undefined;
    const pool = new StatementPool(since);
    for (const earlier of await this.walk(
      [parent, ...proposal.parents.map((oid) => `^${oid}`)],
      [CHANGES_FOLDER],
    ))
      pool.take(statementFor(earlier));
    return pool.take(needed);
  }

  /** A line that its own commit brought and a later one removed, as a revert does, is not written again. */
  async wasLoggedInCommit({ parent, commit }: Occurrence, needed: Statement): Promise<boolean> {
    return (
      commit !== undefined &&
      new StatementPool(
        subtract(await this.linesAt(commit.oid), await this.linesAt(parent)).flatMap(statementsOf),
      ).take(needed) !== undefined
    );
  }

  private walk(revisions: string[], paths: string[]): Promise<Transition[]> {
    return memoize(this.walks, JSON.stringify([revisions, paths]), async () =>
      (await apparentOccurrencesIn(this.repo, revisions, paths)).map(
        ({ transition }) => transition,
      ),
    );
  }

  private linesAt(commit: string | undefined): Promise<string[]> {
    if (this.linesByCommit.size > 8) this.linesByCommit.clear();
    return memoize(this.linesByCommit, commit, async () =>
      allLines(await readLog(pastSnapshot(this.repo, commit))),
    );
  }
}

/** For each of `needs`, the new statement that stands for it: exact matches first, then loose ones. A paired statement names its change from then on. */
async function pairWithNew(
  needs: readonly Statement[],
  statements: readonly Statement[],
  after: Snapshot,
): Promise<(Statement | undefined)[]> {
  const exact = new StatementPool(statements);
  const pairs = needs.map((needed) => exact.take(needed));
  const paired = new Set(pairs);
  const spare = statements.filter((statement) => !paired.has(statement));
  if (spare.length > 0 && paired.has(undefined)) {
    // A name that no change has is an earlier name of one, or an agent's own words.
    const names = await changeNames(after);
    for (const statement of spare)
      if (!names.has(statement.change ?? '')) statement.change = undefined;
    const loose = new StatementPool(spare, 'loose');
    needs.forEach((needed, index) => (pairs[index] ??= loose.take(needed)));
  }
  pairs.forEach(
    (statement, index) => statement && Object.assign(statement, { change: needs[index]?.change }),
  );
  return pairs;
}

/** Pairs occurrences with history lines, each line with at most one. Lines written since `before` are tried first, which needs no look into git's history. */
export async function coverageOf(
  repo: Repository,
  occurrences: readonly Occurrence[],
  { lines, before, after }: Evidence,
): Promise<Coverage> {
  const coverage: Coverage = { unlogged: [], coveringLines: [] };
  if (occurrences.length === 0) return coverage;
  const newLines = subtract(lines, allLines(await readLog(before)));
  const [needs, newStatements] = [
    occurrences.map(({ transition }) => statementFor(transition)),
    newLines.flatMap(statementsOf),
  ];
  const pairs = await pairWithNew(needs, newStatements, after);
  const ledger = new Ledger(
    repo,
    pairs.includes(undefined)
      ? [...subtract(lines, newLines).flatMap(statementsOf), ...newStatements]
      : [],
  );

  for (const [index, occurrence] of occurrences.entries()) {
    const needed = needs[index] as Statement;
    const statement =
      pairs[index] ??
      (await ledger.unspentNamed(occurrence, needed)) ??
      (await ledger.unspentUnnamed(occurrence, needed));
    if (statement) {
      statement.change = needed.change;
      coverage.coveringLines.push(statement.line);
    } else {
      ledger.add(needed);
      if (!(await ledger.wasLoggedInCommit(occurrence, needed)))
        coverage.unlogged.push(occurrence.transition);
    }
  }
  return coverage;
}
