import { subtract } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE, isFragment } from '../core/layout.js';
import { filesUnder, ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { linesOf, sortByTime } from './line.js';

export interface Log {
  /** The lines of HISTORY.md. */
  main: string[];
  /** The lines of each fragment, by path. */
  fragments: Map<string, string[]>;
}

export async function readLog(snapshot: Snapshot): Promise<Log> {
  const read = async (path: string): Promise<string[]> => linesOf(await snapshot.read(path).catch(ignoreUnreadable));
  const paths = (await filesUnder(snapshot, FRAGMENTS_FOLDER)).filter(isFragment).sort();
  return { main: await read(HISTORY_FILE), fragments: new Map(await Promise.all(paths.map(async (path) => [path, await read(path)] as const))) };
}

/** The fragments' lines that HISTORY.md lacks, so a fragment that comes back with a stacked branch adds nothing. */
export function unfoldedLines({ main, fragments }: Log): string[] {
  return fragments.size === 0 ? [] : subtract(sortByTime([...fragments.values()], String), main);
}

export function allLines(log: Log): string[] {
  return [...log.main, ...unfoldedLines(log)];
}
