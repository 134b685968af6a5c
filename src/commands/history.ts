import { Refusal } from '../core/errors.js';
import { HISTORY_FILE } from '../core/layout.js';
import { hasNulBytes, NOT_UTF8 } from '../core/text.js';
import { parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { readConfig } from '../store/read-config.js';
import { occurrencesIn } from '../history-log/occurrences.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { print, printJson } from '../terminal/output.js';
import { linesFor } from '../history-log/write.js';
import { defineCommand, JSON_FLAG } from './command.js';

async function loggedLines(repo: Repository): Promise<string[]> {
  const working = await workingSnapshot(repo);
  if (hasNulBytes(await working.read(HISTORY_FILE)))
    throw new Refusal(`${HISTORY_FILE}:1: ${NOT_UTF8}`);
  return allLines(await readLog(working));
}

async function derivedLines(repo: Repository, range: string): Promise<string[]> {
  const occurrences = await occurrencesIn(repo, ['--end-of-options', range]);
  const { options } = await readConfig(await workingSnapshot(repo));
  return linesFor(
    occurrences.map(({ transition }) => transition),
    options,
    (index) => occurrences[index]?.commit?.date ?? new Date(),
  );
}

export default defineCommand({
  summary: 'Print the log of state transitions',
  flags: {
    tag: { value: 'TAG', help: 'only lines with this tag' },
    since: { value: 'DATE', help: 'only lines from YYYY-MM-DD, or "YYYY-MM-DD HH:MM", on' },
    'from-git': {
      value: 'RANGE',
      help: 'derive the lines from these commits instead, with commit times',
    },
    json: JSON_FLAG,
  },
  examples: ['history --tag spec-verify --since 2026-07-01', 'history --from-git main..feature'],
  async run({ repo, flags }) {
    const since = flags.since?.replace('T', ' ');
    if (
      since !== undefined &&
      !/^\d{4}-(?:0[1-9]|1[0-2])(?:-[0-3]\d(?: \d\d:\d\d)?)?$/.test(since)
    ) {
      throw new Refusal(
        `--since takes a date such as 2026-07-05 or "2026-07-05 14:30", not "${flags.since}"`,
      );
    }
    const lines =
      flags['from-git'] === undefined
        ? await loggedLines(repo)
        : await derivedLines(repo, flags['from-git']);
    const matching = lines
      .map((line) => ({ time: null, tag: null, outcome: null, ...parseLine(line), line }))
      .filter(
        ({ time, tag }) =>
          (flags.tag === undefined || tag === flags.tag.toLowerCase()) &&
          (time ?? '') >= (since ?? ''),
      );
    if (flags.json) printJson(matching);
    else print(matching.map(({ line }) => line));
  },
});
