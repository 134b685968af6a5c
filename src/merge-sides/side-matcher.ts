import { memoize } from '../core/collections.js';
import { EVENTS_FOLDER, HANDOFF_FILE, isEventFile } from '../core/layout.js';
import { type FileEdits, overlay } from '../core/overlay.js';
import { filesUnder, readIfReadable, type Snapshot } from '../core/snapshot.js';
import { withLf } from '../core/text.js';
import type { Sides } from '../merge/events.js';
import { mergeJournals } from '../merge/snapshots.js';
import { mergeBases } from '../repo/commits.js';
import { indexSnapshot } from '../repo/git-index.js';
import { parentsOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import type { DriverCall } from './driver-call.js';

/** The ways in which a guess fits what git handed over; usually one or none. */
export type Matches = Sides<Snapshot>[];
type Side = keyof Sides<unknown>;

/** Tests the guess that a commit is being merged, picked or unstashed: its three HANDOFF.md files must be the ones that git handed over. */
export class SideMatcher {
  private readonly memo: TreeMemo = new Map();
  private readonly snapshots = new Map<string | undefined, Snapshot>();
  private index: Promise<Snapshot> | undefined;

  constructor(
    private readonly repo: Repository,
    private readonly call: DriverCall,
  ) {}

  /** `namedBase` is one that the user chose, as `merge-tree --merge-base` allows. */
  async asMerge(ourCommit: string, theirCommit: string, namedBase?: string): Promise<Matches> {
    const ours = this.at(ourCommit);
    const theirs = this.at(theirCommit);
    if (!(await this.holdAll({ ours, theirs }))) return [];
    const bases = namedBase ? [namedBase] : await mergeBases(this.repo, ourCommit, theirCommit);
    // Git makes up the base of a criss-cross, so there is no file to compare with.
    const isCrissCross = bases.length > 1;
    if (!isCrissCross && !(await this.holds(this.at(bases[0]), 'base'))) return [];
    return [{ base: await this.virtualBase(bases), ours, theirs }];
  }

  /** A cherry-pick, a step of a rebase or a revert. Ours is the index unless it is named. */
  async asPick(commit: string, ourRevision?: string): Promise<Matches> {
    const parents = await parentsOf(this.repo, commit);
    const before =
      parents.length > 0 ? parents.map((parent) => this.at(parent)) : [this.at(undefined)];
    const guesses = before.flatMap((parent) => [
      { base: parent, theirs: this.at(commit) },
      // A revert is a pick with the two ends swapped.
      { base: this.at(commit), theirs: parent },
    ]);
    const matches: Matches = [];
    for (const guess of guesses) {
      if (!(await this.holdAll(guess))) continue;
      const ours = ourRevision ? this.at(ourRevision) : await this.readIndex();
      if (await this.holds(ours, 'ours')) matches.push({ ...guess, ours });
    }
    return matches;
  }

  /** A stash lands in the working tree, so that is ours. Its third parent holds the untracked files, which are not back yet. */
  async asStash(stash: string): Promise<Matches> {
    const base = this.at(`${stash}^1`);
    const tracked = this.at(stash);
    if (!(await this.holdAll({ base, theirs: tracked }))) return [];
    const untracked = this.at(`${stash}^3`);
    const files: FileEdits = new Map();
    for (const path of (await filesUnder(untracked, EVENTS_FOLDER)).filter(isEventFile)) {
      files.set(path, await untracked.read(path));
    }
    return [{ base, ours: await workingSnapshot(this.repo), theirs: overlay(tracked, files) }];
  }

  /** Narrows many commits down to those that have one side's file, and fetches none of theirs in a partial clone. */
  async commitsHolding(commits: readonly string[], side: Side): Promise<string[]> {
    const distinct = [...new Set(commits)];
    const held = await Promise.all(
      distinct.map((commit) => this.holds(pastSnapshot(this.repo, commit, this.memo), side)),
    );
    return distinct.filter((_, index) => held[index]);
  }

  private at(revision: string | undefined): Snapshot {
    return memoize(this.snapshots, revision, () => treeSnapshot(this.repo, revision, this.memo));
  }

  private readIndex(): Promise<Snapshot> {
    this.index ??= indexSnapshot(this.repo);
    return this.index;
  }

  private async holds(snapshot: Snapshot, side: Side): Promise<boolean> {
    const stored = withLf(await readIfReadable(snapshot, HANDOFF_FILE)) ?? '';
    return stored === withLf(this.call.contents[side]);
  }

  private async holdAll(guess: Partial<Sides<Snapshot>>): Promise<boolean> {
    const checks = Object.entries(guess).map(([side, snapshot]) =>
      this.holds(snapshot, side as Side),
    );
    return (await Promise.all(checks)).every(Boolean);
  }

  /** As git does it: several merge bases are merged with each other first. */
  private async virtualBase(bases: readonly string[]): Promise<Snapshot> {
    let merged = this.at(bases[0]);
    for (const [index, next] of bases.entries()) {
      if (index === 0) continue;
      const base = await this.virtualBase(
        await mergeBases(this.repo, next, ...bases.slice(0, index)),
      );
      merged = await mergeJournals({ base, ours: merged, theirs: this.at(next) });
    }
    return merged;
  }
}
