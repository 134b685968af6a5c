// Finds a line for a transition among those that were written ahead of it. Most of them stand for
// earlier transitions, so git's history is replayed to see which are left.
import { addTo, countBy, groupBy, memoize, subtract } from '../core/collections.js';
import { assignTo, type Need, needOf } from '../history/needs.js';
import { acceptOwnWords } from '../history/own-words.js';
import { type Match, StatementPool } from '../history/statement-pool.js';
import { type Statement, statementsOf } from '../history/statements.js';
import { changeOf, type Transition } from '../history/transition.js';
import type { LineIndex } from './line-index.js';
import type { Occurrence } from './occurrences.js';
import type { Horizon } from './out-of-sight.js';
import type { Past, Proposal } from './past.js';
import type { Subjects } from './subjects.js';

function namesNoChange({ change }: Statement): boolean {
  return change === undefined;
}

function namesNoPackage(statement: Statement): boolean {
  return statement.package === undefined;
}

function fitsPackage(statement: Statement, { own }: Need): boolean {
  return namesNoPackage(statement) || statement.package === own.package;
}

function isAboutTask({ key }: Statement): boolean {
  return key.startsWith('task ');
}

function isInOurWords({ text }: Statement, { own }: Need): boolean {
  return text === own.text;
}

/** Gives each need a statement of the pool, and returns what is left of both. */
function pairOff(
  needs: readonly Need[],
  statements: readonly Statement[],
  match: Match,
): { needs: Need[]; statements: Statement[] } {
  const pool = new StatementPool(statements, match);
  const left = new Set(statements);
  const unpaired: Need[] = [];
  for (const need of needs) {
    const statement = pool.take(need);
    if (statement) left.delete(statement);
    else unpaired.push(need);
  }
  return { needs: unpaired, statements: [...left] };
}

/** The statement that is left for `need` once each earlier transition has taken its own. */
function leftAfter(
  earlier: readonly Transition[],
  statements: readonly Statement[],
  need: Need,
): Statement | undefined {
  const earlierNeeds = earlier.map(needOf);
  acceptOwnWords(earlierNeeds, statements);
  const left = pairOff(earlierNeeds, statements, 'exact');
  // A task that a squash or a rebase has renumbered spent the line with its old label.
  const doubtful = left.statements.filter((each) => isAboutTask(each) && !isInOurWords(each, need));
  const unspent = new Set(pairOff(left.needs, doubtful, 'loose').statements);
  const free = left.statements.filter((each) => unspent.has(each) || !doubtful.includes(each));
  return new StatementPool(free).take(need);
}

/**
 * Say one commit removes a change with task 1.1 ticked, and the next adds it to the archive, which implies that tick
 * again. The first tick must not use up the line, so only what came before an earlier archiving of that name counts.
 */
function upToLastArchiving(earlier: readonly Transition[]): Transition[] {
  const last = earlier.findLastIndex(({ tag }) => tag === 'openspec-archive-change');
  return earlier.slice(0, last + 1);
}

/** Of equal lines, the first are the old ones. */
function newerThan({ oldLines }: Horizon, statements: readonly Statement[]): Statement[] {
  const oldCopies = countBy(oldLines, String);
  const byLine = groupBy(statements, ({ line }) => line);
  return [...byLine].flatMap(([line, equal]) => equal.slice(oldCopies.get(line) ?? 0));
}

export class Ledger {
  /** The ticks that would have found a line, had it not been taken as spent on a tick out of sight. */
  readonly inDoubt = new Set<Transition>();
  private readonly byKey = new Map<string, Statement[]>();
  private readonly byChange = new Map<string, Statement[]>();
  private readonly byEntry = new Map<string, Statement[]>();
  /** By the commit's id. A replay ends before the commit, so it cannot see these. */
  private readonly usedByCommit = new Map<string | undefined, Set<Statement>>();
  private readonly broughtByCommit = new Map<string | undefined, Promise<StatementPool>>();
  private readonly sinceProposal = new Map<Proposal, Promise<Map<string, Statement[]>>>();
  /** The statements of the lines that are about to be written. */
  private readonly promised = new Map<string, Statement[]>();
  private hasUnknownName: Promise<boolean> | undefined;

  /** `statements` must have all those of `lines` that name one of the transitions in full. */
  constructor(
    statements: readonly Statement[],
    private readonly lines: LineIndex,
    private readonly past: Past,
    private readonly subjects: Subjects,
  ) {
    for (const statement of statements) this.add(statement);
  }

  /** The line that a transition is about to get also stands for its copy, if a pick put it on two branches. */
  promise(occurrence: Occurrence, need: Need): void {
    this.add(need.own);
    addTo(this.promised, need.own.key, need.own);
    this.use(need.own, occurrence, need);
  }

  use(statement: Statement, occurrence: Occurrence, need: Need): void {
    assignTo(need, statement);
    this.usedInCommitOf(occurrence).add(statement);
  }

  async findUnused(occurrence: Occurrence, need: Need): Promise<Statement | undefined> {
    const alike = this.available(this.byKey, occurrence, need);
    const named = await this.findNamed(occurrence, need, alike);
    const found = named ?? (await this.findUnnamed(occurrence, need, alike));
    const isInOtherWords = found && need.unlabelled && found.key !== need.own.key;
    if (isInOtherWords && (await this.cameWithAnotherTick(found, occurrence))) return undefined;
    return found;
  }

  /** A line that its own commit brought and a later one removed, as a revert does, is not written again. */
  async wasLoggedInCommit(occurrence: Occurrence, need: Need): Promise<boolean> {
    const brought = await memoize(this.broughtByCommit, occurrence.commit?.oid, async () => {
      const stillThere = [...this.usedInCommitOf(occurrence)].map(({ line }) => line);
      const lines = subtract(await this.past.linesAddedWith(occurrence), stillThere);
      return new StatementPool(lines.flatMap(statementsOf));
    });
    return brought.take(need) !== undefined;
  }

  /** If `task done: it runs the tests` was the only line with the tick of `Set up CI`, it is spent, however well it fits `Run the tests`. */
  private async cameWithAnotherTick({ line }: Statement, occurrence: Occurrence): Promise<boolean> {
    const proposal = await this.proposalOf(occurrence);
    for (const earlier of proposal ? await this.occurrencesSince(proposal, occurrence) : []) {
      const need = needOf(earlier.transition);
      const lines = need.unlabelled ? await this.past.linesAddedWith(earlier) : [];
      if (!lines.includes(line)) continue;
      const others = subtract(lines, [line]).flatMap(statementsOf);
      acceptOwnWords([need], others);
      if (!new StatementPool(others).take(need)) return true;
    }
    return false;
  }

  /** Among the lines that name the transition's change, if it has one. */
  private async findNamed(
    occurrence: Occurrence,
    need: Need,
    alike: readonly Statement[],
  ): Promise<Statement | undefined> {
    const { change } = need.own;
    const named = alike.filter((statement) => statement.change === change);
    const anyFits = named.some((statement) => fitsPackage(statement, need));
    if (!anyFits || this.isPlanElsewhere(occurrence, need)) return undefined;

    const found = await this.leftAfterPast(occurrence, need, named);
    if (!found) return undefined;

    const aboutChange = this.byChange.get(change ?? '') ?? [];
    const former = await this.past.aboutFormerNamesake(occurrence, aboutChange);
    const current = named.filter((statement) => !former.includes(statement));
    if (former.length > 0) return this.leftAfterPast(occurrence, need, current);

    const horizon = await this.horizonHidingTick(occurrence, need, named);
    if (!horizon) return found;
    const inSight = await this.leftAfterPast(occurrence, need, newerThan(horizon, named), horizon);
    if (!inSight) this.inDoubt.add(occurrence.transition);
    return inSight;
  }

  /** The one of `named` that the earlier transitions of the same change leave. */
  private async leftAfterPast(
    occurrence: Occurrence,
    need: Need,
    named: readonly Statement[],
    horizon?: Horizon,
  ): Promise<Statement | undefined> {
    const { transition } = occurrence;
    const mayBeShared = transition.tag !== 'handoff-save' && named.some(namesNoPackage);
    const otherPackages = mayBeShared ? await this.subjects.packages() : [];
    const packages = [...new Set([transition.package, ...otherPackages])];
    const walked = await this.past.transitionsBefore(occurrence, packages, horizon);
    const earlier = walked.filter((each) => changeOf(each) === need.own.change);
    return leftAfter(transition.implied ? upToLastArchiving(earlier) : earlier, named, need);
  }

  /**
   * Where a clone cannot see if an old line has had its tick, the words decide: hooks write no line ahead of its tick,
   * so one in their very words has had one. A tick that is committed is left to a whole clone's `sync`.
   */
  private async horizonHidingTick(
    occurrence: Occurrence,
    need: Need,
    named: readonly Statement[],
  ): Promise<Horizon | undefined> {
    const { transition, commit } = occurrence;
    const isNewTick = transition.tag === 'openspec-apply-change' && !transition.implied && !commit;
    const inOurWords = named.filter((statement) => isInOurWords(statement, need));
    if (!isNewTick || inOurWords.length === 0) return undefined;
    const horizon = await this.past.horizonOf(occurrence);
    return inOurWords.some(({ line }) => horizon?.oldLines.includes(line)) ? horizon : undefined;
  }

  /** After `E02 approved → done` and `E02 done → approved`, the first line is history: a new step to done needs its own. */
  private isPlanElsewhere({ commit }: Occurrence, need: Need): boolean {
    const { entry, key } = need.own;
    // A shallow clone cannot tell if a commit is older than the last line.
    if (!entry || (commit && this.past.isShallow)) return false;
    const last = this.byEntry.get(entry)?.findLast((statement) => fitsPackage(statement, need));
    return last?.key !== key;
  }

  /**
   * Among the lines such as `task 1.2 done`, which name no change. One that was written in March
   * is not about a change that was proposed in April, so only lines since the proposal count.
   */
  private async findUnnamed(
    occurrence: Occurrence,
    need: Need,
    alike: readonly Statement[],
  ): Promise<Statement | undefined> {
    if (occurrence.transition.tag !== 'openspec-apply-change') return undefined;
    const mayBeBare = alike.some(namesNoChange) || this.lines.mayHaveBareTaskLine();
    if (!mayBeBare && !(await this.mayHaveFormerName())) return undefined;
    const proposal = await this.proposalOf(occurrence);
    if (!proposal || (!mayBeBare && proposal.formerNames.length === 0)) return undefined;
    const recent = [
      ...this.available(await this.writtenSince(proposal), occurrence, need),
      ...this.available(this.promised, occurrence, need),
    ];
    if (!recent.some(namesNoChange)) return undefined;
    const since = await this.occurrencesSince(proposal, occurrence);
    const earlier = since.map(({ transition }) => transition);
    return leftAfter(earlier, recent, need);
  }

  /** Only a task's line that names a change which is gone can be about one that has been renamed. */
  private mayHaveFormerName(): Promise<boolean> {
    this.hasUnknownName ??= this.namesUnknownChange();
    return this.hasUnknownName;
  }

  private async namesUnknownChange(): Promise<boolean> {
    for (const statement of this.lines.oneTaskOfEachChange()) {
      if (await this.subjects.namesUnknownChange(statement)) return true;
    }
    return false;
  }

  private async proposalOf({ transition, parent }: Occurrence): Promise<Proposal | undefined> {
    const change = changeOf(transition);
    return parent && change ? this.past.proposalOf(transition.package, change, parent) : undefined;
  }

  private async occurrencesSince(
    proposal: Proposal,
    { transition, parent }: Occurrence,
  ): Promise<Occurrence[]> {
    const packages = [...new Set([transition.package, ...(await this.subjects.packages())])];
    return parent ? this.past.occurrencesSince(proposal, parent, packages) : [];
  }

  /** A line that gives the change a former name counts as one that names none. */
  private writtenSince(proposal: Proposal): Promise<Map<string, Statement[]>> {
    return memoize(this.sinceProposal, proposal, async () => {
      const byKey = this.lines.beyond(await this.past.linesBefore(proposal));
      for (const statement of [...byKey.values()].flat()) {
        if (proposal.formerNames.includes(statement.change ?? '')) statement.change = undefined;
      }
      return byKey;
    });
  }

  /** The statements with one of the need's keys that no other transition of the same commit has. */
  private available(
    byKey: ReadonlyMap<string, Statement[]>,
    occurrence: Occurrence,
    need: Need,
  ): Statement[] {
    const used = this.usedInCommitOf(occurrence);
    const alike = need.keys.flatMap((key) => byKey.get(key) ?? []);
    return alike.filter((statement) => !used.has(statement));
  }

  private add(statement: Statement): void {
    addTo(this.byKey, statement.key, statement);
    if (statement.change) addTo(this.byChange, statement.change, statement);
    if (statement.entry) addTo(this.byEntry, statement.entry, statement);
  }

  private usedInCommitOf({ commit }: Occurrence): Set<Statement> {
    return memoize(this.usedByCommit, commit?.oid, () => new Set());
  }
}
