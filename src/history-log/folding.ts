// A fragment's line that HISTORY.md has already is usually the same line, back with a stacked branch.
// But two runs that pass in one minute give equal lines too. The fragments' names tell the two cases apart.
import { countBy, subtract } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { ignoreUnreadable } from '../core/snapshot.js';
import { linesOf, sortByTime } from '../history/line.js';
import { isOfRun, type Log, unfoldedLines } from '../history/log.js';
import { readCommits } from '../repo/commits.js';
import { fetchMissing } from '../repo/partial-clone.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { readBlob } from '../repo/tree.js';

/** The object ids of the runs' fragments that earlier commits have folded, by path. */
async function runsFoldedBefore(repo: Repository): Promise<Map<string, string>> {
  const folded = new Map<string, string>();
  if (!repo.inGit || !(await commitOf(repo, 'HEAD'))) return folded;
  const commits = await readCommits(repo, ['--raw'], ['HEAD'], [HISTORY_FILE, FRAGMENTS_FOLDER]);
  const folds = commits.filter(({ files }) => files.some(({ path }) => path === HISTORY_FILE));
  for (const { path, before, after } of folds.flatMap(({ files }) => files)) {
    if (isOfRun(path) && before[0] && !after) folded.set(path, before[0]);
  }
  return folded;
}

/** How many runs, folded or not, have logged each line. */
async function countRuns(repo: Repository, { fragments }: Log): Promise<Map<string, number>> {
  const runs = new Map([...fragments].filter(([path]) => isOfRun(path)));
  if (runs.size === 0) return new Map();
  const folded = await runsFoldedBefore(repo);
  await fetchMissing(repo, [...folded.values()]);
  await Promise.all(
    [...folded].map(async ([path, oid]) => {
      runs.set(path, linesOf(await readBlob(repo, oid, path).catch(ignoreUnreadable)));
    }),
  );
  // A run's own line is its fragment's last: see `fragmentLines`.
  return countBy(
    [...runs.values()].flatMap((lines) => lines.slice(-1)),
    String,
  );
}

/** What to add to HISTORY.md, so that each run has its line whether the fragments are folded together or one by one. */
export async function linesToFold(repo: Repository, log: Log): Promise<string[]> {
  const unfolded = unfoldedLines(log);
  const all = sortByTime([...log.fragments.values()], String);
  const seemFolded = subtract(all, unfolded);
  if (seemFolded.length === 0) return unfolded;

  const runs = await countRuns(repo, log);
  const copies = countBy([...log.main, ...unfolded], String);
  const folded: string[] = [];
  for (const line of seemFolded) {
    const count = copies.get(line) ?? 0;
    if (count < (runs.get(line) ?? 0)) copies.set(line, count + 1);
    else folded.push(line);
  }
  return subtract(all, folded);
}
