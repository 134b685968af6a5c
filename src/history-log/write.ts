// Adds lines to the working tree's history.
import { randomBytes } from 'node:crypto';
import { subtract } from '../core/collections.js';
import { UnreadableFile } from '../core/errors.js';
import { FRAGMENTS_FOLDER, HANDOFF_FOLDER, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { hasNulBytes, NOT_UTF8, plural, withLines } from '../core/text.js';
import { formatLine, linesOf, parseLine } from '../history/line.js';
import {
  allLines,
  fragmentLines,
  fragmentPath,
  mainLines,
  readLog,
  RUN_SUFFIX,
} from '../history/log.js';
import { outcomeOf, type Transition } from '../history/transition.js';
import type { Options } from '../journal/config.js';
import { FRAGMENTS_GUIDE } from '../render/guides.js';
import { replaceFile } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import { ignoreRulesFor } from '../repo/left-behind.js';
import { appendLines } from '../repo/line-files.js';
import type { AppendingRepository, LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { maskSecrets } from '../secrets/scan.js';
import type { Coverage } from './coverage.js';
import { linesToFold } from './folding.js';
import { missedAmong } from './missed.js';
import type { Occurrence } from './occurrences.js';

const OWN_IGNORE_FILE = `${HANDOFF_FOLDER}/.gitignore`;
export const FRAGMENTS_README = `${FRAGMENTS_FOLDER}/README.md`;

/** A secret in a task's text is masked, because a derived line must neither spread it nor block the commit. */
export async function linesFor(
  transitions: readonly Transition[],
  options: Options,
  dateOf: (index: number) => Date,
): Promise<string[]> {
  const texts = transitions.map((transition) => ('text' in transition ? transition.text : ''));
  const masked = await maskSecrets(texts, options.allowSecrets);
  return transitions.map((transition, index) => {
    const safe = 'text' in transition ? { ...transition, text: masked[index] ?? '' } : transition;
    return formatLine(dateOf(index), transition.tag, outcomeOf(safe));
  });
}

export function noteDoubts(repo: Repository, { inDoubt }: Coverage): void {
  if (inDoubt.length === 0) return;
  repo.listener.note(
    `logged ${plural(inDoubt.length, 'tick')} again: the history has such a line, and this shallow or partial clone cannot see whether an earlier tick went with it`,
  );
}

/** Writes lines to a file that no other branch has, and returns the files written. `trunkView` has HISTORY.md without them. */
export async function writeFragment(
  repo: LockedRepository,
  working: Snapshot,
  trunkView: Snapshot,
  lines: readonly string[],
  suffix = '',
): Promise<Map<string, Buffer>> {
  const { main } = await readLog(trunkView);
  const { fragments } = await readLog(working);
  const path = fragmentPath(repo.now(), randomBytes(4).toString('hex'), suffix);
  const files = new Map([[path, withLines(undefined, fragmentLines({ main, fragments }, lines))]]);
  if (!(await working.read(FRAGMENTS_README)))
    files.set(FRAGMENTS_README, Buffer.from(FRAGMENTS_GUIDE));
  for (const [each, bytes] of files) await replaceFile(repo.root, each, bytes);
  await keepFragmentsVisible(repo, working, [...files.keys()]);
  return files;
}

/** HISTORY.md, unless it is in an encoding that no line can be read from or added to. */
export async function readHistoryFile(snapshot: Snapshot): Promise<Buffer | undefined> {
  const bytes = await snapshot.read(HISTORY_FILE);
  if (hasNulBytes(bytes)) throw new UnreadableFile(HISTORY_FILE, NOT_UTF8, 1);
  return bytes;
}

export async function appendToHistory(
  repo: AppendingRepository,
  working: Snapshot,
  lines: readonly string[],
): Promise<void> {
  if (lines.length > 0)
    await appendLines(repo, HISTORY_FILE, await readHistoryFile(working), lines);
}

/** A rule such as `history/` was written for other files, and would keep the fragments from every commit. */
async function keepFragmentsVisible(
  repo: LockedRepository,
  working: Snapshot,
  paths: readonly string[],
): Promise<void> {
  if ((await ignoreRulesFor(repo, paths)).every(({ isMeant }) => isMeant)) return;
  const existing = await working.read(OWN_IGNORE_FILE);
  // Unseen by git, a new file cannot be in the way of another clone's.
  const hidesItself = existing ? [] : ['/.gitignore'];
  const missing = subtract([...hidesItself, '!/history/', '!/history/*.md'], linesOf(existing));
  if (missing.length > 0) await appendLines(repo, OWN_IGNORE_FILE, existing, missing);
}

/** Only trunk mode has fragments, so elsewhere the history need not be read for them. */
export async function withUnfoldedTwins(
  snapshot: Snapshot,
  lines: readonly string[],
  { trunk }: Options,
): Promise<readonly string[]> {
  return trunk ? mainLines(await readLog(snapshot), lines) : lines;
}

function tellsOfRun(line: string): boolean {
  const tag = parseLine(line)?.tag;
  return tag === 'spec-verify' || tag === 'spec-loop';
}

/** Adds new lines to HISTORY.md or, off the trunk, to a fragment. */
export async function writeLines(
  repo: LockedRepository,
  working: Snapshot,
  lines: readonly string[],
  options: Options,
): Promise<void> {
  if (lines.length === 0) return;
  if (!(await isOffTrunk(repo, options.trunk)))
    return appendToHistory(repo, working, await withUnfoldedTwins(working, lines, options));
  const suffix = lines.every(tellsOfRun) ? RUN_SUFFIX : '';
  await writeFragment(repo, working, treeSnapshot(repo, 'HEAD'), lines, suffix);
}

/** Gives each occurrence since `before` that has no line one. Returns how many. */
export async function logOccurrences(
  repo: LockedRepository,
  working: Snapshot,
  before: Snapshot,
  occurrences: readonly Occurrence[],
  options: Options,
): Promise<number> {
  if (occurrences.length === 0) return 0;
  const lines = allLines(await readLog(working));
  const coverage = await missedAmong(repo, occurrences, { lines, before, after: working });
  const { unlogged } = coverage;
  noteDoubts(repo, coverage);
  await writeLines(repo, working, await linesFor(unlogged, options, repo.now), options);
  return unlogged.length;
}

/** Moves the fragments' lines into HISTORY.md, and returns how many fragments there were. Stopped half way, it can be run again. */
export async function foldFragments(repo: LockedRepository, working: Snapshot): Promise<number> {
  const log = await readLog(working);
  await appendToHistory(repo, working, await linesToFold(repo, log));
  for (const path of log.fragments.keys()) await replaceFile(repo.root, path, undefined);
  return log.fragments.size;
}
