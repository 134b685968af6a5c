import { EVENTS_FOLDER, HANDOFF_FILE, isEventFile, isHistoryFile } from '../core/layout.js';
import { type FileChange, isAncestor, readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { type BranchTip, changesOfBranches } from './tips.js';

/**
 * Whether one commit here brought all that the branch has changed. It is found by the branch's event files.
 * A commit that only answered one of the branch's events has copied a file too, but adds an event of its own.
 */
async function wasSquashed(
  repo: Repository,
  tip: string,
  changes: readonly FileChange[],
): Promise<boolean> {
  const paths = changes
    .map(({ path }) => path)
    .filter((path) => path !== HANDOFF_FILE && !isHistoryFile(path));
  const eventFiles = paths.filter(isEventFile);
  if (eventFiles.length === 0) return false;
  const [branchTip] = await readCommits(repo, ['-1'], [tip], []);
  const touching = await readCommits(
    repo,
    ['--raw', '--full-diff', '--no-merges'],
    ['HEAD', `^${tip}`],
    eventFiles.slice(-100).map((path) => `:(literal)${path}`),
  );
  const candidates = touching.filter(({ date }) => branchTip && date >= branchTip.date);
  const touched = new Set(touching.flatMap(({ files }) => files.map(({ path }) => path)));
  return (
    paths.every((path) => touched.has(path)) &&
    candidates.some(({ files }) => {
      const itsEvents = files
        .map(({ path }) => path)
        .filter((path) => path.startsWith(`${EVENTS_FOLDER}/`));
      return itsEvents.every((path) => eventFiles.includes(path));
    })
  );
}

/** Whether a branch that still exists, here or on a remote, is in `HEAD` by way of a squash. */
export async function isSquashMerged(
  repo: Repository,
  head: string,
  tips: readonly BranchTip[],
): Promise<boolean> {
  const changes = await changesOfBranches(
    repo,
    head,
    tips.map(({ commit }) => commit),
    '.',
  );
  const squashed: string[] = [];
  const others: string[] = [];
  for (const [tip, files] of changes)
    ((await wasSquashed(repo, tip, files)) ? squashed : others).push(tip);
  const [merged] = squashed;
  if (!merged) return false;
  // A local copy may simply be behind the one that was merged.
  const isBehind = await Promise.all(others.map((tip) => isAncestor(repo, tip, merged)));
  return isBehind.every(Boolean);
}
