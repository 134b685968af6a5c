// What git's history says about earlier transitions and lines.
import { memoize } from '../core/collections.js';
import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER, PLAN_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { linesAddedBetween } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { pathIn } from '../history/packages.js';
import type { Statement } from '../history/statements.js';
import type { Transition } from '../history/transition.js';
import { formerNameOf } from '../history/transitions.js';
import { type Commit, shallowCommits } from '../repo/commits.js';
import { readCommitsInSight } from '../repo/cut-off.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, type TreeMemo } from '../repo/tree.js';
import { aboutFormerNamesake } from './former-names.js';
import { apparentOccurrencesIn, type Occurrence, SNAPSHOT_FILES } from './occurrences.js';
import { type Horizon, horizonOf } from './out-of-sight.js';

/** Where a change began. */
export interface Proposal {
  /** The last commit without it. Undefined if the first commit has it. */
  base: string | undefined;
  /** What it was called before it was renamed. */
  formerNames: string[];
}

const GLOB_CHARACTERS = /[\\*?[]/g;

function literal(path: string): string {
  return `:(literal)${path}`;
}

function escapeGlob(text: string): string {
  return text.replace(GLOB_CHARACTERS, '\\$&');
}

function activeFolder(packageFolder: string, change: string): string {
  return pathIn(packageFolder, `${CHANGES_FOLDER}/${change}`);
}

/** The pathspecs of the commits that can show a transition like this one in the package. */
function sourcesOf(transition: Transition, packageFolder: string): string[] {
  if (transition.tag === 'handoff-save') return [SNAPSHOT_FILES];
  if (transition.tag === 'plan-mode') return [literal(pathIn(packageFolder, PLAN_FILE))];
  const archive = escapeGlob(pathIn(packageFolder, ARCHIVED_CHANGES_FOLDER));
  return [
    literal(activeFolder(packageFolder, transition.change)),
    `${archive}/*${escapeGlob(transition.change)}/*`,
  ];
}

export class Past {
  private readonly walks = new Map<string, Promise<Occurrence[]>>();
  private readonly linesByCommit = new Map<string, Promise<string[]>>();
  private readonly proposals = new Map<string, Proposal>();
  private readonly trees: TreeMemo = new Map();
  private readonly horizons = new Map<string, Promise<Horizon | undefined>>();

  constructor(private readonly repo: Repository) {}

  get isShallow(): boolean {
    return shallowCommits(this.repo).size > 0;
  }

  /** The transitions, in any of `packages`, of the commits that touched the occurrence's change or file before it. */
  async transitionsBefore(
    { transition, parent }: Occurrence,
    packages: readonly string[],
    horizon?: Horizon,
  ): Promise<Transition[]> {
    if (!parent) return [];
    const paths = packages.flatMap((folder) => sourcesOf(transition, folder));
    const earlier = await this.walk(horizon?.inSight ?? [parent], paths);
    return earlier.map((occurrence) => occurrence.transition);
  }

  /** What happened in all changes, from a proposal up to the commit `tip`. */
  occurrencesSince(
    { base }: Proposal,
    tip: string,
    packages: readonly string[],
  ): Promise<Occurrence[]> {
    const paths = packages.map((folder) => literal(pathIn(folder, CHANGES_FOLDER)));
    return this.walk(base ? [tip, `^${base}`] : [tip], paths);
  }

  /** Occurrences must be shown in their order, as a change's name can be used again. */
  notice({ transition, parent }: Occurrence): void {
    if (transition.tag !== 'openspec-propose' || transition.implied) return;
    const folder = activeFolder(transition.package, transition.change);
    this.proposals.set(folder, { base: parent, formerNames: [] });
  }

  /** Where the change that the commit `tip` has began. Undefined if it does not have it. */
  async proposalOf(
    packageFolder: string,
    change: string,
    tip: string,
  ): Promise<Proposal | undefined> {
    const folder = activeFolder(packageFolder, change);
    const known = this.proposals.get(folder);
    if (known) return known.base === tip ? undefined : known;
    const [first] = await readCommitsInSight(
      this.repo,
      ['--remove-empty'],
      [tip],
      [literal(folder)],
    );
    if (first) this.proposals.set(folder, await this.throughRenames(packageFolder, change, first));
    return this.proposals.get(folder);
  }

  /** The lines that the history had before the proposal. */
  async linesBefore({ base }: Proposal): Promise<string[]> {
    return allLines(await readLog(this.snapshotOf(base)));
  }

  /** How far back this clone can follow the occurrence's change. */
  async horizonOf({ transition, parent }: Occurrence): Promise<Horizon | undefined> {
    if (!parent) return undefined;
    const paths = sourcesOf(transition, transition.package);
    return memoize(this.horizons, JSON.stringify([parent, paths]), () =>
      horizonOf(this.repo, parent, paths),
    );
  }

  aboutFormerNamesake(
    occurrence: Occurrence,
    statements: readonly Statement[],
  ): Promise<Statement[]> {
    return aboutFormerNamesake(this.repo, occurrence, statements);
  }

  /** The lines that came with the occurrence's own commit. */
  async linesAddedWith({ parent, commit }: Occurrence): Promise<string[]> {
    if (!commit) return [];
    return memoize(this.linesByCommit, commit.oid, () =>
      linesAddedBetween(this.snapshotOf(parent), this.snapshotOf(commit.oid)),
    );
  }

  /** `first` is the commit that brought the change's folder, by proposing or by renaming it. */
  private async throughRenames(
    packageFolder: string,
    change: string,
    first: Commit,
  ): Promise<Proposal> {
    const [base] = first.parents;
    const before = this.snapshotOf(base);
    const name = await formerNameOf(before, this.snapshotOf(first.oid), packageFolder, change);
    if (!base || !name) return { base, formerNames: [] };
    const earlier = await this.proposalOf(packageFolder, name, base);
    if (!earlier) return { base, formerNames: [] };
    return { base: earlier.base, formerNames: [name, ...earlier.formerNames] };
  }

  private snapshotOf(commit: string | undefined): Snapshot {
    return pastSnapshot(this.repo, commit, this.trees);
  }

  private walk(revisions: string[], paths: string[]): Promise<Occurrence[]> {
    return memoize(this.walks, JSON.stringify([revisions, paths]), () =>
      apparentOccurrencesIn(this.repo, revisions, paths),
    );
  }
}
