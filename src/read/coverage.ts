import { memoize, subtract } from '../core/collections.js';
import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER, PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { changeNames } from '../history/changes.js';
import { changeOf, type Claim, ClaimPool, claimsOf } from '../history/claims.js';
import { allLines, readLog } from '../history/log.js';
import { outcomeOf, type Transition } from '../history/transition.js';
import { readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { type Occurrence, occurrencesIn, SNAPSHOT_FILES } from './occurrences.js';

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

function sourcesOf(transition: Transition): string[] {
  const change = changeOf(transition);
  if (change === undefined) return [transition.tag === 'plan-mode' ? PLAN_FILE : SNAPSHOT_FILES];
  return [`:(literal)${CHANGES_FOLDER}/${change}`, `${ARCHIVED_CHANGES_FOLDER}/*${change.replace(/[\\*?[]/g, '\\$&')}/*`];
}

/** Decides which transitions have a line, by pairing each with at most one. */
class Ledger {
  private readonly linesByCommit = new Map<string | undefined, Promise<string[]>>();
  private readonly walks = new Map<string, Promise<Occurrence[]>>();

  constructor(private readonly repo: Repository, private readonly claims: Claim[]) {}

  /** From now on the claim stands for this transition's change and for no other. */
  record(transition: Transition, claim: Claim | undefined): void {
    if (claim) claim.change = changeOf(transition);
    else this.claims.push(...claimsOf(`0000-00-00 00:00  ${transition.tag}  ${outcomeOf(transition)}`));
  }

  /** An older line still stands for the occurrence unless an earlier transition in git's history used it up. */
  async unspentClaim({ transition, parent }: Occurrence): Promise<Claim | undefined> {
    const change = changeOf(transition);
    // Of a plan entry's lines, only the last can tell the step that is happening now.
    const named = transition.tag === 'plan-mode'
      ? this.claims.filter(({ entry }) => entry === transition.entry.toLowerCase())
      : this.claims.filter((claim) => claim.change === change && !claim.entry);
    const mayBeNamed = new ClaimPool(transition.tag === 'plan-mode' ? named.slice(-1) : named).peek(transition);
    const byName = mayBeNamed && await this.leftAfter(named, transition, parent ? [parent] : [], sourcesOf(transition));
    if (byName || !parent || transition.tag !== 'openspec-apply-change') return byName;

    // A line that names no change can only be about one that existed when it was written.
    const unnamed = this.claims.filter((claim) => claim.change === undefined);
    if (!new ClaimPool(unnamed).peek(transition)) return undefined;
    const [proposal] = await readCommits(this.repo, ['--remove-empty'], [parent], sourcesOf(transition).slice(0, 1));
    if (!proposal) return undefined;
    const older = (await this.linesAt(proposal.parents[0])).flatMap(claimsOf);
    const since = subtract(this.claims, older, ({ line, keys }) => `${keys[0]} ${line}`);
    if (!new ClaimPool(since).peek(transition)) return undefined;
    return this.leftAfter(since, transition, [parent, ...proposal.parents.map((oid) => `^${oid}`)], [CHANGES_FOLDER]);
  }

  /** A line that its own commit brought and a later one removed, as a revert does, is not written again. */
  async wasLoggedInCommit({ transition, parent, commit }: Occurrence): Promise<boolean> {
    return commit !== undefined && new ClaimPool(subtract(await this.linesAt(commit.oid), await this.linesAt(parent)).flatMap(claimsOf)).peek(transition) !== undefined;
  }

  private async leftAfter(claims: readonly Claim[], transition: Transition, revisions: string[], paths: string[]): Promise<Claim | undefined> {
    const pool = new ClaimPool(claims);
    const past = revisions.length > 0 ? await memoize(this.walks, JSON.stringify([revisions, paths]), () => occurrencesIn(this.repo, revisions, paths)) : [];
    for (const earlier of past) pool.take(earlier.transition);
    return pool.peek(transition);
  }

  private linesAt(commit: string | undefined): Promise<string[]> {
    if (this.linesByCommit.size > 8) this.linesByCommit.clear();
    return memoize(this.linesByCommit, commit, async () => allLines(await readLog(treeSnapshot(this.repo, commit))));
  }
}

/** Pairs occurrences with history lines. Lines written since `before` are tried first, which needs no look into git's history. */
export async function coverageOf(repo: Repository, occurrences: readonly Occurrence[], { lines, before, after }: Evidence): Promise<Coverage> {
  const coverage: Coverage = { unlogged: [], coveringLines: [] };
  if (occurrences.length === 0) return coverage;
  const newLines = subtract(lines, allLines(await readLog(before)));
  const newClaims = newLines.flatMap(claimsOf);
  if (newClaims.some((claim) => claim.change)) {
    // A name that no change has is an earlier name of one, or an agent's own words.
    const names = new Set([...await changeNames(after), ...occurrences.map(({ transition }) => changeOf(transition))]);
    for (const claim of newClaims) if (!names.has(claim.change)) claim.change = undefined;
  }
  const pool = new ClaimPool(newClaims);
  const ledger = new Ledger(repo, [...subtract(lines, newLines).flatMap(claimsOf), ...newClaims]);
  const paired = occurrences.map((occurrence) => {
    const claim = pool.take(occurrence.transition);
    if (claim) ledger.record(occurrence.transition, claim);
    return { occurrence, claim };
  });

  for (const { occurrence, claim: newClaim } of paired) {
    const claim = newClaim ?? await ledger.unspentClaim(occurrence);
    if (!newClaim) ledger.record(occurrence.transition, claim);
    if (claim) coverage.coveringLines.push(claim.line);
    else if (!await ledger.wasLoggedInCommit(occurrence)) coverage.unlogged.push(occurrence.transition);
  }
  return coverage;
}
