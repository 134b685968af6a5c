import { memoize } from '../core/collections.js';
import { EVENTS_FOLDER, HANDOFF_FILE, isEventFile } from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import { filesUnder, ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { withLf } from '../core/text.js';
import type { Sides } from '../merge/events.js';
import { mergeJournals } from '../merge/snapshots.js';
import { mergeBases } from '../repo/commits.js';
import { indexSnapshot } from '../repo/git-index.js';
import { commitOf } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, type TreeMemo, treeSnapshot } from '../repo/tree.js';
import { workingSnapshot } from '../repo/working-tree.js';
import type { DriverCall } from '../drivers/call.js';

/** No sides, or the sides that fit. */
export type Matches = Sides<Snapshot>[];

/** Reads a commit as one side of a merge, a pick or a stash, and keeps the matcher whose HANDOFF.md files are the ones that git handed over. */
export class SideMatcher {
  private readonly memo: TreeMemo = new Map();
  private readonly snapshots = new Map<string | undefined, Snapshot>();
  private index: Promise<Snapshot> | undefined;

  constructor(
    private readonly repo: Repository,
    private readonly call: DriverCall,
  ) {}

  at(revision: string | undefined): Snapshot {
    return memoize(this.snapshots, revision, () => treeSnapshot(this.repo, revision, this.memo));
  }

  /** Like `holds`, for a search among many commits, whose files a partial clone should not fetch. */
  heldBy(commit: string, side: keyof Sides<unknown>): Promise<boolean> {
    return this.holds(pastSnapshot(this.repo, commit, this.memo), side);
  }

  async holds(snapshot: Snapshot, side: keyof Sides<unknown>): Promise<boolean> {
    return (
      (withLf(await snapshot.read(HANDOFF_FILE).catch(ignoreUnreadable)) ?? '') ===
      withLf(this.call.contents[side])
    );
  }

  /** `namedBase` is one that the user chose, as `merge-tree --merge-base` allows. */
  async asMerge(ours: string, theirs: string, namedBase?: string): Promise<Matches> {
    if (
      !(await this.holds(this.at(theirs), 'theirs')) ||
      !(await this.holds(this.at(ours), 'ours'))
    )
      return [];
    const bases = namedBase ? [namedBase] : await mergeBases(this.repo, ours, theirs);
    // Git makes up the base of a criss-cross, so there is no file to compare with.
    if (bases.length < 2 && !(await this.holds(this.at(bases[0]), 'base'))) return [];
    return [{ base: await this.virtualBase(bases), ours: this.at(ours), theirs: this.at(theirs) }];
  }

  /** A cherry-pick, a step of a rebase or, with the two ends swapped, a revert. Ours is the index unless it is named. */
  async asPick(commit: string, ours?: string): Promise<Matches> {
    const matches: Matches = [];
    for (const parent of await this.parentsOf(commit)) {
      for (const [base, theirs] of [
        [this.at(parent), this.at(commit)],
        [this.at(commit), this.at(parent)],
      ] as const) {
        if (!(await this.holds(theirs, 'theirs')) || !(await this.holds(base, 'base'))) continue;
        const mine = ours ? this.at(ours) : await (this.index ??= indexSnapshot(this.repo));
        if (await this.holds(mine, 'ours')) matches.push({ base, ours: mine, theirs });
      }
    }
    return matches;
  }

  /** A stash lands in the working tree, so that is ours. Its third parent holds the untracked files, which are not back yet. */
  async asStash(stash: string): Promise<Matches> {
    const [base, tracked] = [this.at(`${stash}^1`), this.at(stash)];
    if (!(await this.holds(tracked, 'theirs')) || !(await this.holds(base, 'base'))) return [];
    const untracked = this.at(`${stash}^3`);
    const files = await Promise.all(
      (await filesUnder(untracked, EVENTS_FOLDER))
        .filter(isEventFile)
        .map(async (path) => [path, await untracked.read(path)] as const),
    );
    return [
      { base, ours: await workingSnapshot(this.repo), theirs: overlay(tracked, new Map(files)) },
    ];
  }

  /** A root commit has one parent here: the empty tree. */
  private async parentsOf(commit: string): Promise<(string | undefined)[]> {
    const parents: string[] = [];
    for (let parent; (parent = await commitOf(this.repo, `${commit}^${parents.length + 1}`));)
      parents.push(parent);
    return parents.length > 0 ? parents : [undefined];
  }

  private async virtualBase([first, ...others]: readonly string[]): Promise<Snapshot> {
    let merged = this.at(first);
    for (const [index, other] of others.entries()) {
      const base = await this.virtualBase(
        await mergeBases(this.repo, other, first ?? other, ...others.slice(0, index)),
      );
      merged = await mergeJournals({ base, ours: merged, theirs: this.at(other) });
    }
    return merged;
  }
}
