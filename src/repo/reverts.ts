// Which commits have been reverted. Only the message that `git revert` writes tells that.
import { type Commit, diffCommits, readCommits } from './commits.js';
import { commitOf, parentsOf } from './refs.js';
import type { Repository } from './repository.js';

/** The message of a squash indents it. */
const OPENING = '^ *This reverts commit ';
/** For a merge, git goes on to name the parent that it goes back to. */
const TARGET = new RegExp(`${OPENING}(\\w{7,})(?:, reversing\\s+changes made to (\\w{7,}))?`, 'gm');

export interface Revert {
  /** The id of the commit that reverts. */
  oid: string;
  /** The commit that it takes back, with what that had changed. */
  target: Commit;
}

interface Reference {
  oid: string;
  commit: string;
  base: string;
}

/** A message may name a commit that this clone never had, as after a rebase. That one is left out. */
async function referencesOf(repo: Repository, { oid, message }: Commit): Promise<Reference[]> {
  const references: Reference[] = [];
  for (const [, name = '', mainline] of message.matchAll(TARGET)) {
    const commit = await commitOf(repo, name);
    const [firstParent] = commit ? await parentsOf(repo, commit) : [];
    const base = firstParent && (await commitOf(repo, mainline ?? firstParent));
    if (commit && base) references.push({ oid, commit, base });
  }
  return references;
}

/** The reverts among `revisions` of commits that changed `path`, unless they are reverted in turn. */
export async function standingReverts(
  repo: Repository,
  revisions: readonly string[],
  path: string,
): Promise<Revert[]> {
  const commits = await readCommits(repo, [`--grep=${OPENING}`], revisions, []);
  const byTarget = new Map<string, Reference>();
  for (const commit of commits.toReversed()) {
    if (byTarget.has(commit.oid)) continue;
    for (const reference of await referencesOf(repo, commit)) {
      if (!byTarget.has(reference.commit)) byTarget.set(reference.commit, reference);
    }
  }
  const targets = await diffCommits(repo, [...byTarget.values()], path);
  return targets.map((target) => ({ oid: byTarget.get(target.oid)?.oid ?? '', target }));
}
