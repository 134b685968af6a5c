import { subtract } from '../core/collections.js';
import { UsageError } from '../core/errors.js';
import { occurrencesIn } from '../history-log/occurrences.js';
import { unneededWorkingLines } from '../history-log/pending-lines.js';
import { linesFor, readHistoryFile } from '../history-log/write.js';
import { parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { isBare, workingSnapshot } from '../repo/working-tree.js';
import { readConfig } from '../store/read-config.js';

export interface HistoryOptions {
  tag?: string;
  /** `YYYY-MM-DD` or `YYYY-MM-DD HH:MM`. */
  since?: string;
  /** Derive the lines from this range of commits, with commit times. */
  fromGit?: string;
}

/** For a line of another shape, only `line` is not null. */
export interface HistoryRecord {
  time: string | null;
  tag: string | null;
  outcome: string | null;
  line: string;
}

async function loggedLines(repo: Repository): Promise<string[]> {
  const working = await workingSnapshot(repo);
  await readHistoryFile(working);
  // An aborted commit's line is in the file until the next commit, even if its tick is gone.
  return subtract(allLines(await readLog(working)), await unneededWorkingLines(repo, working));
}

async function derivedLines(repo: Repository, range: string): Promise<string[]> {
  const occurrences = await occurrencesIn(repo, ['--end-of-options', range]);
  const { options } = await readConfig(
    isBare(repo) ? treeSnapshot(repo, 'HEAD') : await workingSnapshot(repo),
  );
  const transitions = occurrences.map(({ transition }) => transition);
  return linesFor(transitions, options, (index) => occurrences[index]?.commit?.date ?? repo.now());
}

/** In the form of a line's time, so that the two compare as text. */
function earliestTime(since: string | undefined): string {
  if (since === undefined) return '';
  const time = since.replace('T', ' ');
  if (/^\d{4}-(?:0[1-9]|1[0-2])(?:-[0-3]\d(?: \d\d:\d\d)?)?$/.test(time)) return time;
  throw new UsageError(
    `--since takes a date such as 2026-07-05 or "2026-07-05 14:30", not "${since}"`,
  );
}

/** The log of state transitions, with the fragments that are not folded yet. */
export async function history(
  repo: Repository,
  { tag, since, fromGit }: HistoryOptions = {},
): Promise<HistoryRecord[]> {
  const earliest = earliestTime(since);
  const lines = fromGit === undefined ? await loggedLines(repo) : await derivedLines(repo, fromGit);
  return lines
    .map((line) => ({ time: null, tag: null, outcome: null, ...parseLine(line), line }))
    .filter((record) => tag === undefined || record.tag === tag.toLowerCase())
    .filter((record) => (record.time ?? '') >= earliest);
}
