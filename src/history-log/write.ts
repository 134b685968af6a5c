import { randomBytes } from 'node:crypto';
import { Refusal } from '../core/errors.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { hasNulBytes, NOT_UTF8, withLines } from '../core/text.js';
import { formatLine } from '../history/line.js';
import { allLines, fragmentLines, fragmentPath, readLog, unfoldedLines } from '../history/log.js';
import { outcomeOf, type Transition } from '../history/transition.js';
import type { Options } from '../journal/config.js';
import { coverageOf } from './coverage.js';
import type { Occurrence } from './occurrences.js';
import { FRAGMENTS_GUIDE } from '../render/guides.js';
import { appendLines, replaceFile } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { maskSecrets } from '../secrets/scan.js';

export const FRAGMENTS_README = `${FRAGMENTS_FOLDER}/README.md`;

/** A secret in a task's text is masked, because a derived line must neither spread it nor block the commit. */
export async function linesFor(
  transitions: readonly Transition[],
  options: Options,
  dateOf: (index: number) => Date = () => new Date(),
): Promise<string[]> {
  const texts = await maskSecrets(
    transitions.map((transition) => ('text' in transition ? transition.text : '')),
    options.allowSecrets,
  );
  return transitions.map((transition, index) =>
    formatLine(
      dateOf(index),
      transition.tag,
      outcomeOf('text' in transition ? { ...transition, text: texts[index] ?? '' } : transition),
    ),
  );
}

/** Writes lines to a file that no other branch has, and returns the files written. `trunkView` has HISTORY.md without them. */
export async function writeFragment(
  repo: Repository,
  working: Snapshot,
  trunkView: Snapshot,
  lines: readonly string[],
): Promise<Map<string, Buffer>> {
  const log = {
    main: (await readLog(trunkView)).main,
    fragments: (await readLog(working)).fragments,
  };
  const files = new Map([
    [
      fragmentPath(new Date(), randomBytes(4).toString('hex')),
      withLines(undefined, fragmentLines(log, lines)),
    ],
  ]);
  if (!(await working.read(FRAGMENTS_README)))
    files.set(FRAGMENTS_README, Buffer.from(FRAGMENTS_GUIDE));
  for (const [path, bytes] of files) await replaceFile(repo.root, path, bytes);
  return files;
}

export async function appendToHistory(
  repo: Repository,
  working: Snapshot,
  lines: readonly string[],
): Promise<void> {
  if (lines.length === 0) return;
  const existing = await working.read(HISTORY_FILE);
  if (hasNulBytes(existing))
    throw new Refusal(`${HISTORY_FILE}:1: nothing was logged: ${NOT_UTF8}`);
  await appendLines(repo.root, HISTORY_FILE, existing, lines);
}

/** Adds lines to the working tree's history: HISTORY.md or, off the trunk, a fragment. The caller holds the write lock. */
export async function writeLines(
  repo: Repository,
  working: Snapshot,
  lines: readonly string[],
  options: Options,
): Promise<void> {
  if (lines.length > 0 && (await isOffTrunk(repo, options.trunk)))
    await writeFragment(repo, working, treeSnapshot(repo, 'HEAD'), lines);
  else await appendToHistory(repo, working, lines);
}

/** Gives each occurrence since `before` that has no line one, in the working tree. Returns how many. The caller holds the write lock. */
export async function logOccurrences(
  repo: Repository,
  working: Snapshot,
  before: Snapshot,
  occurrences: readonly Occurrence[],
  options: Options,
): Promise<number> {
  if (occurrences.length === 0) return 0;
  const { unlogged } = await coverageOf(repo, occurrences, {
    lines: allLines(await readLog(working)),
    before,
    after: working,
  });
  await writeLines(repo, working, await linesFor(unlogged, options), options);
  return unlogged.length;
}

/** Moves the fragments' lines into HISTORY.md, and returns how many fragments there were. Stopped half way, it can be run again. */
export async function foldFragments(repo: Repository, working: Snapshot): Promise<number> {
  const log = await readLog(working);
  await appendToHistory(repo, working, unfoldedLines(log));
  for (const path of log.fragments.keys()) await replaceFile(repo.root, path, undefined);
  return log.fragments.size;
}
