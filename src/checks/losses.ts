import { mapInBatches, subtract } from '../core/collections.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, HISTORY_FILE, isBatch } from '../core/layout.js';
import { changedFiles, ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import type { Entry } from '../journal/entry.js';
import { identify } from '../journal/identity.js';
import { isConflictMarker, parseBatch } from '../journal/parse.js';
import { storedLines } from '../store/stored-lines.js';
import { entriesUnder } from '../store/lookup.js';
import type { Repository } from '../repo/repository.js';

/** An event or a history line that one snapshot has and a later one lacks. */
export interface Loss {
  path: string;
  line: number;
  /** Names it without its text, which may be the very leak that is being removed. */
  name: string;
  text: string;
  /** The same for the same event or line, in any snapshot. */
  content: string;
}

const ROOTS = [EVENTS_FOLDER, ARCHIVE_FOLDER];

export function isAppendedTo(before: Buffer, after: Buffer | undefined): after is Buffer {
  return (
    after !== undefined &&
    (before.length === 0 || before.at(-1) === 0x0a) &&
    after.subarray(0, before.length).equals(before)
  );
}

async function contentsOf(
  snapshot: Snapshot,
  entries: readonly Entry[],
): Promise<Map<Entry, string>> {
  return new Map(
    [...(await storedLines(snapshot, entries))].map(([entry, line]) => [
      entry,
      identify(line).content,
    ]),
  );
}

/** Only valid events count, so mending a published fault is no loss. Nor is a move, to the archive or anywhere else. */
async function lostEvents(repo: Repository, before: Snapshot, after: Snapshot): Promise<Loss[]> {
  const paths = (await Promise.all(ROOTS.map((root) => changedFiles(before, after, root))))
    .flat()
    .filter(isBatch);
  const displaced = (
    await mapInBatches(paths, 256, async (path) => {
      const was = await before.read(path).catch(ignoreUnreadable);
      if (!was || isAppendedTo(was, await after.read(path).catch(ignoreUnreadable))) return [];
      return parseBatch(path, was).entries;
    })
  ).flat();
  const ids = new Set(displaced.map((entry) => entry.id));
  const namesakes = [
    ...(await entriesUnder(repo, after, EVENTS_FOLDER, ids)),
    ...(await entriesUnder(repo, after, ARCHIVE_FOLDER, ids)),
  ];
  const surviving = new Set((await contentsOf(after, namesakes)).values());
  return [...(await contentsOf(before, displaced))]
    .filter(([, content]) => !surviving.has(content))
    .map(([{ path, line, id, summary }, content]) => ({
      path,
      line,
      name: `event ${id}`,
      text: summary,
      content,
    }));
}

async function lostHistoryLines(before: Snapshot, after: Snapshot): Promise<Loss[]> {
  const [was, is] = await Promise.all([readLog(before), readLog(after)]);
  const lost = subtract(allLines(was), allLines(is)).filter((line) => !isConflictMarker(line));
  const places = new Map<string, { path: string; line: number }>();
  for (const path of lost.length > 0 ? [...was.fragments.keys(), HISTORY_FILE] : []) {
    splitLines(textOf(await before.read(path).catch(ignoreUnreadable))).forEach((text, index) =>
      places.set(text.trimEnd(), { path, line: index + 1 }),
    );
  }
  return lost.map((text) => {
    const { time, tag, outcome = text } = parseLine(text) ?? {};
    return {
      path: HISTORY_FILE,
      line: 1,
      ...places.get(text),
      name: time ? `history line "${time} ${tag}"` : 'history line',
      text: outcome,
      content: text,
    };
  });
}

export async function lossesBetween(
  repo: Repository,
  before: Snapshot,
  after: Snapshot,
): Promise<Loss[]> {
  return (
    await Promise.all([lostEvents(repo, before, after), lostHistoryLines(before, after)])
  ).flat();
}
