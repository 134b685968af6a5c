// `git push --all` may send hundreds of branches that leave the journal alone. One walk finds them.
import type { Commit } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { unpublishedCommits } from './commit-range.js';

/** A run of commits without a merge, none of which changes a file of ours. */
interface PlainRun {
  /** The published commit that it starts from. */
  start: string;
}

function runEndingIn(
  { parents, files }: Commit,
  runs: ReadonlyMap<string, PlainRun | undefined>,
): PlainRun | undefined {
  const [parent] = parents;
  if (!parent || parents.length > 1 || files.length > 0) return undefined;
  return runs.has(parent) ? runs.get(parent) : { start: parent };
}

/**
 * Returns the test of whether moving a ref to one of `tips` only adds code: it is new or goes forward,
 * and has the very journal of a commit that is published.
 */
export async function findCodeOnly(
  repo: Repository,
  tips: readonly string[],
  published: readonly string[],
): Promise<(tip: string, remoteTip: string | undefined) => boolean> {
  const runs = new Map<string, PlainRun | undefined>();
  // package.json may hold our options.
  for (const commit of await unpublishedCommits(repo, tips, published, ['package.json']))
    runs.set(commit.oid, runEndingIn(commit, runs));
  return (tip, remoteTip) => {
    const run = runs.has(tip) ? runs.get(tip) : { start: tip };
    return run !== undefined && (remoteTip === undefined || remoteTip === run.start);
  };
}
