// A shallow or partial clone lacks old commits or their files, and so cannot see the tick that an old line came with.
import { subtract } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { linesAddedBetween } from '../history/growth.js';
import { allLines, readLog } from '../history/log.js';
import { blobsOf, type Commit, EACH_EDIT } from '../repo/commits.js';
import { cutOffCommits, readCommitsInSight } from '../repo/cut-off.js';
import { isPartialClone, missingBlobs } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
import { changeSnapshots, pastSnapshot } from '../repo/tree.js';

/** How far back a clone can follow some files. */
export interface Horizon {
  /** The `git log` arguments for the commits since the last edit that it cannot see. */
  inSight: string[];
  /** The history's lines that may be older than those commits. */
  oldLines: string[];
}

/** Those of the commits of which a file is missing, before or after. Anything but a hook would fetch it. */
async function lackingFiles(repo: Repository, commits: readonly Commit[]): Promise<Set<Commit>> {
  const missing = new Set(await missingBlobs(repo, repo.isInHook ? commits.flatMap(blobsOf) : []));
  return new Set(commits.filter((commit) => blobsOf(commit).some((oid) => missing.has(oid))));
}

/** Undefined if the clone sees all that happened to `paths` up to the commit `tip`. */
export async function horizonOf(
  repo: Repository,
  tip: string,
  paths: readonly string[],
): Promise<Horizon | undefined> {
  const edits = isPartialClone(repo) ? await readCommitsInSight(repo, EACH_EDIT, [tip], paths) : [];
  const unreadable = [...(await lackingFiles(repo, edits))].map(({ oid }) => oid);
  const unseen = [...(await cutOffCommits(repo)), ...unreadable];
  if (unseen.length === 0) return undefined;

  const inSight = [tip, ...unseen.map((commit) => `^${commit}`)];
  const logging = await readCommitsInSight(repo, EACH_EDIT, inSight, [
    HISTORY_FILE,
    FRAGMENTS_FOLDER,
  ]);
  const lacking = await lackingFiles(repo, logging);
  const newLines: string[][] = [];
  for (const { files } of logging.filter((commit) => !lacking.has(commit)))
    newLines.push(await linesAddedBetween(...changeSnapshots(repo, files)));
  const lines = allLines(await readLog(pastSnapshot(repo, tip)));
  return { inSight, oldLines: subtract(lines, newLines.flat()) };
}
