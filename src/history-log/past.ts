// What git's history says about earlier transitions and lines.
import { memoize } from '../core/collections.js';
import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER, PLAN_FILE } from '../core/layout.js';
import { linesAddedBetween } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { pathIn } from '../history/packages.js';
import type { Transition } from '../history/transition.js';
import { readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, type TreeMemo } from '../repo/tree.js';
import { apparentOccurrencesIn, type Occurrence, SNAPSHOT_FILES } from './occurrences.js';

/** Where a change began. */
export interface Proposal {
  /** The last commit without it. Undefined if the first commit has it. */
  base: string | undefined;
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
  private readonly walks = new Map<string, Promise<Transition[]>>();
  private readonly proposals = new Map<string, Proposal>();
  private readonly trees: TreeMemo = new Map();

  constructor(private readonly repo: Repository) {}

  /** The transitions, in any of `packages`, of the commits that touched the occurrence's change or file before it. */
  async transitionsBefore(
    { transition, parent }: Occurrence,
    packages: readonly string[],
  ): Promise<Transition[]> {
    if (!parent) return [];
    const paths = packages.flatMap((folder) => sourcesOf(transition, folder));
    return this.walk([parent], paths);
  }

  /** The transitions of all changes, from a proposal up to the commit `tip`. */
  transitionsSince(
    { base }: Proposal,
    tip: string,
    packages: readonly string[],
  ): Promise<Transition[]> {
    const paths = packages.map((folder) => literal(pathIn(folder, CHANGES_FOLDER)));
    return this.walk(base ? [tip, `^${base}`] : [tip], paths);
  }

  /** Occurrences must be shown in their order, as a change's name can be used again. */
  notice({ transition, parent }: Occurrence): void {
    if (transition.tag !== 'openspec-propose' || transition.implied) return;
    this.proposals.set(activeFolder(transition.package, transition.change), { base: parent });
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
    const [first] = await readCommits(this.repo, ['--remove-empty'], [tip], [literal(folder)]);
    if (first) this.proposals.set(folder, { base: first.parents[0] });
    return this.proposals.get(folder);
  }

  /** The lines that the history had before the proposal. */
  async linesBefore({ base }: Proposal): Promise<string[]> {
    return allLines(await readLog(pastSnapshot(this.repo, base, this.trees)));
  }

  /** The lines that came with the occurrence's own commit. */
  async linesAddedWith({ parent, commit }: Occurrence): Promise<string[]> {
    if (!commit) return [];
    const before = pastSnapshot(this.repo, parent, this.trees);
    return linesAddedBetween(before, pastSnapshot(this.repo, commit.oid, this.trees));
  }

  private walk(revisions: string[], paths: string[]): Promise<Transition[]> {
    return memoize(this.walks, JSON.stringify([revisions, paths]), async () => {
      const occurrences = await apparentOccurrencesIn(this.repo, revisions, paths);
      return occurrences.map(({ transition }) => transition);
    });
  }
}
