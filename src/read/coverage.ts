import { addTo, memoize, subtract } from '../core/collections.js';
import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER, PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { changeNames } from '../history/changes.js';
import { type Claim, claimFor, ClaimPool, claimsOf } from '../history/claims.js';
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

/** Every line's claims, and what git's history says about which of them earlier transitions have used up. */
class Ledger {
  private readonly byKey = new Map<string, Claim[]>();
  private readonly lastOfEntry = new Map<string | undefined, Claim>();
  private readonly linesByCommit = new Map<string | undefined, Promise<string[]>>();
  private readonly walks = new Map<string, Promise<Transition[]>>();

  constructor(
    private readonly repo: Repository,
    claims: readonly Claim[],
  ) {
    for (const claim of claims) this.add(claim);
  }

  add(claim: Claim): void {
    addTo(this.byKey, claim.key, claim);
    this.lastOfEntry.set(claim.entry, claim);
  }

  /** A line that names the transition in full, and that no earlier one like it has used up. */
  async unspentNamed(
    { transition, parent }: Occurrence,
    { key, change, entry }: Claim,
  ): Promise<Claim | undefined> {
    const named = this.byKey.get(key)?.filter((claim) => claim.change === change) ?? [];
    // Of a plan entry's lines, only the last can tell the step that is happening now.
    if (named.length === 0 || (entry && this.lastOfEntry.get(entry)?.key !== key)) return undefined;
    const past = (parent ? await this.walk([parent], sourcesOf(transition)) : [])
      .map(claimFor)
      .filter((claim) => claim.change === change);
    // A change that one commit removes and the next adds to the archive is still the same change.
    const settled = transition.implied
      ? past.slice(0, past.findLastIndex((claim) => claim.key === 'openspec-archive-change') + 1)
      : past;
    return named[settled.filter((claim) => claim.key === key).length];
  }

  /** A task's line that names no change can only be about one that existed when it was written. */
  async unspentUnnamed(
    { transition, parent }: Occurrence,
    needed: Claim,
  ): Promise<Claim | undefined> {
    const hasUnnamed = (claims: readonly Claim[]): boolean =>
      claims.some((claim) => claim.change === undefined);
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
          (await this.linesAt(proposal.parents[0])).flatMap(claimsOf),
          ({ line, key }) => `${key} ${line}`,
        )
      : [];
    if (!proposal || !hasUnnamed(since)) return undefined;
    const pool = new ClaimPool(since);
    for (const earlier of await this.walk(
      [parent, ...proposal.parents.map((oid) => `^${oid}`)],
      [CHANGES_FOLDER],
    ))
      pool.take(claimFor(earlier));
    return pool.take(needed);
  }

  /** A line that its own commit brought and a later one removed, as a revert does, is not written again. */
  async wasLoggedInCommit({ parent, commit }: Occurrence, needed: Claim): Promise<boolean> {
    return (
      commit !== undefined &&
      new ClaimPool(
        subtract(await this.linesAt(commit.oid), await this.linesAt(parent)).flatMap(claimsOf),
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

/** For each of `needs`, the new claim that stands for it: exact matches first, then loose ones. A paired claim names its change from then on. */
async function pairWithNew(
  needs: readonly Claim[],
  claims: readonly Claim[],
  after: Snapshot,
): Promise<(Claim | undefined)[]> {
  const exact = new ClaimPool(claims);
  const pairs = needs.map((needed) => exact.take(needed));
  const paired = new Set(pairs);
  const spare = claims.filter((claim) => !paired.has(claim));
  if (spare.length > 0 && paired.has(undefined)) {
    // A name that no change has is an earlier name of one, or an agent's own words.
    const names = await changeNames(after);
    for (const claim of spare) if (!names.has(claim.change ?? '')) claim.change = undefined;
    const loose = new ClaimPool(spare, 'loose');
    needs.forEach((needed, index) => (pairs[index] ??= loose.take(needed)));
  }
  pairs.forEach((claim, index) => claim && Object.assign(claim, { change: needs[index]?.change }));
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
  const [needs, newClaims] = [
    occurrences.map(({ transition }) => claimFor(transition)),
    newLines.flatMap(claimsOf),
  ];
  const pairs = await pairWithNew(needs, newClaims, after);
  const ledger = new Ledger(
    repo,
    pairs.includes(undefined) ? [...subtract(lines, newLines).flatMap(claimsOf), ...newClaims] : [],
  );

  for (const [index, occurrence] of occurrences.entries()) {
    const needed = needs[index] as Claim;
    const claim =
      pairs[index] ??
      (await ledger.unspentNamed(occurrence, needed)) ??
      (await ledger.unspentUnnamed(occurrence, needed));
    if (claim) {
      claim.change = needed.change;
      coverage.coveringLines.push(claim.line);
    } else {
      ledger.add(needed);
      if (!(await ledger.wasLoggedInCommit(occurrence, needed)))
        coverage.unlogged.push(occurrence.transition);
    }
  }
  return coverage;
}
