// A shallow or partial clone lacks old commits or their files, and so cannot see the tick that an old line came with.
import { subtract } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { linesAddedBetween } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { blobsOf, type Commit, shallowCommits } from '../repo/commits.js';
import { cutOffCommits, readCommitsInSight } from '../repo/cut-off.js';
import { isPartialClone, missingObjects } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
import { changeSnapshots, pastSnapshot } from '../repo/tree.js';
import { EACH_EDIT } from './occurrences.js';

/** The commits that touch `paths`, by whether this clone can tell what they did there. */
async function splitBySight(
  repo: Repository,
  revisions: readonly string[],
  paths: readonly string[],
): Promise<Record<'seen' | 'unseen', Commit[]>> {
  const commits = await readCommitsInSight(repo, EACH_EDIT, revisions, paths);
  const cutOff = await cutOffCommits(repo, revisions);
  // Anything but a hook fetches what it lacks.
  const missing = new Set(
    await missingObjects(repo, repo.isInHook ? commits.flatMap(blobsOf) : []),
  );
  const isSeen = (commit: Commit): boolean =>
    !cutOff.has(commit.oid) && !blobsOf(commit).some((oid) => missing.has(oid));
  return { seen: commits.filter(isSeen), unseen: commits.filter((commit) => !isSeen(commit)) };
}

/** The lines of the commit `tip` that may be older than an edit of `paths` which this clone cannot see. */
export async function linesOutOfSight(
  repo: Repository,
  tip: string,
  paths: readonly string[],
): Promise<string[]> {
  if (shallowCommits(repo).size === 0 && !isPartialClone(repo)) return [];
  const { unseen } = await splitBySight(repo, [tip], paths);
  if (unseen.length === 0) return [];
  const since = [tip, ...unseen.map(({ oid }) => `^${oid}`)];
  const { seen } = await splitBySight(repo, since, [HISTORY_FILE, FRAGMENTS_FOLDER]);
  const newer: string[][] = [];
  for (const { files } of seen)
    newer.push(await linesAddedBetween(...changeSnapshots(repo, files)));
  return subtract(allLines(await readLog(pastSnapshot(repo, tip))), newer.flat());
}
