// Which commits have been reverted. Only the message that `git revert` writes tells that.
import { type Commit, diffCommits, readCommits } from './commits.js';
import { commitOf, parentsOf } from './refs.js';
import type { Repository } from './repository.js';

/** The message of a squash indents it. */
const OPENING = '^ *This reverts commit ';
/** For a merge, git goes on to name the parent that it goes back to. */
const TARGET = new RegExp(`${OPENING}(\\w{7,})(?:, reversing\\s+changes made to (\\w{7,}))?`, 'gm');
const REAPPLY = /^[ *]*(?:Reapply "|Revert "Revert ")/m;

export interface Revert {
  /** The commit that reverts. */
  oid: string;
  /** The commit that it takes back, and the parent that it goes back to. */
  commit: string;
  base: string;
}

export interface RevertedCommit extends Revert {
  files: Commit['files'];
  /** False if the revert has been reverted in turn. */
  stands: boolean;
}

function commitsThatRevert(repo: Repository, revisions: readonly string[]): Promise<Commit[]> {
  return readCommits(repo, [`--grep=${OPENING}`], revisions, []);
}

export async function hasRevert(repo: Repository, revisions: readonly string[]): Promise<boolean> {
  return (await commitsThatRevert(repo, revisions)).length > 0;
}

/** A message may name a commit that this clone never had, as after a rebase. That one is left out. */
async function revertsOf(repo: Repository, { oid, message }: Commit): Promise<Revert[]> {
  const targets = [...message.matchAll(TARGET)];
  const isSquashThatReapplies = targets.length > 1 && REAPPLY.test(message);
  const reverts: Revert[] = [];
  for (const [, name = '', mainline] of isSquashThatReapplies ? [] : targets) {
    const commit = await commitOf(repo, name);
    const [firstParent] = commit ? await parentsOf(repo, commit) : [];
    const base = firstParent && (await commitOf(repo, mainline ?? firstParent));
    if (commit && base) reverts.push({ oid, commit, base });
  }
  return reverts;
}

/** The commits that `HEAD`'s history reverts, with the files under `path` that they had changed. */
export async function revertedCommits(repo: Repository, path: string): Promise<RevertedCommit[]> {
  const byTarget = new Map<string, Revert & { stands: boolean }>();
  for (const commit of (await commitsThatRevert(repo, ['HEAD'])).toReversed()) {
    const stands = !byTarget.get(commit.oid)?.stands;
    for (const revert of await revertsOf(repo, commit)) {
      if (!byTarget.get(revert.commit)?.stands) byTarget.set(revert.commit, { ...revert, stands });
    }
  }
  const targets = await diffCommits(repo, [...byTarget.values()], path);
  return targets.flatMap(({ oid, files }) => {
    const revert = byTarget.get(oid);
    return revert ? [{ ...revert, files }] : [];
  });
}
