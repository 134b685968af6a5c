import { subtract } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE, isFragment } from '../core/layout.js';
import { filesUnder, ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { linesOf, parseLine, sortByTime } from './line.js';

const OWN_NAME = /\/\d{8}T\d{9}Z-[0-9a-f]{8}(?:-run)?\.md$/;

/** Ends the name of a fragment that `log` wrote for one run of a check. Its line is no copy of any other. */
export const RUN_SUFFIX = '-run';

export function fragmentPath(date: Date, uniqueHex: string, suffix: string): string {
  return `${FRAGMENTS_FOLDER}/${date.toISOString().replace(/[-:.]/g, '')}-${uniqueHex}${suffix}.md`;
}

export function isOfRun(path: string): boolean {
  return path.endsWith(`${RUN_SUFFIX}.md`);
}

export interface Log {
  /** The lines of HISTORY.md. */
  main: string[];
  /** The lines of each fragment, by path. */
  fragments: Map<string, string[]>;
}

/** Someone's notes in that folder are no fragment, and must not be folded away. */
function holdsHistory(path: string, lines: readonly string[]): boolean {
  return OWN_NAME.test(path) || (lines.length > 0 && lines.every(parseLine));
}

export async function readLog(snapshot: Snapshot): Promise<Log> {
  const read = async (path: string): Promise<string[]> =>
    linesOf(await snapshot.read(path).catch(ignoreUnreadable));
  const paths = (await filesUnder(snapshot, FRAGMENTS_FOLDER)).filter(isFragment).sort();
  const files = await Promise.all(paths.map(async (path) => [path, await read(path)] as const));
  const fragments = new Map(files.filter(([path, lines]) => holdsHistory(path, lines)));
  return { main: await read(HISTORY_FILE), fragments };
}

/** The fragments' lines that HISTORY.md lacks, so a fragment that comes back with a stacked branch adds nothing. */
export function unfoldedLines({ main, fragments }: Log): string[] {
  return fragments.size === 0 ? [] : subtract(sortByTime([...fragments.values()], String), main);
}

/**
 * What a new fragment must hold to add `lines`. If HISTORY.md has `14:55 spec-verify PASSED` and a
 * second run passes in that minute, the new line alone would seem folded. So the fragment holds both.
 */
export function fragmentLines({ main, fragments }: Log, lines: readonly string[]): string[] {
  const added = new Set(lines);
  const twins = main.filter((line) => added.has(line));
  const twinsInNoFragment = subtract(twins, [...fragments.values()].flat());
  return [...twinsInNoFragment, ...lines];
}

/** What HISTORY.md must get to add `lines`. An equal line that waits in a fragment would seem folded by them, so it goes along. */
export function mainLines(log: Log, lines: readonly string[]): string[] {
  const added = new Set(lines);
  return [...unfoldedLines(log).filter((line) => added.has(line)), ...lines];
}

export function allLines(log: Log): string[] {
  return [...log.main, ...unfoldedLines(log)];
}
