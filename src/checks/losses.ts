import { mapInChunks, subtract } from '../core/collections.js';
import {
  ARCHIVE_FOLDER,
  EVENTS_FOLDER,
  FRAGMENTS_FOLDER,
  HISTORY_FILE,
  isBatch,
} from '../core/layout.js';
import { changedFiles, mayDiffer, readIfReadable, type Snapshot } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { parseLine } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import type { Entry } from '../journal/entry.js';
import { identify } from '../journal/identity.js';
import { isConflictMarker, parseBatch } from '../journal/parse.js';
import { storedLines } from '../store/stored-lines.js';
import { entriesWithIds } from '../store/lookup.js';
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

interface LostEvent extends Loss {
  id: string;
}

const ROOTS = [EVENTS_FOLDER, ARCHIVE_FOLDER];

function isAppendedTo(before: Buffer, after: Buffer | undefined): after is Buffer {
  const endsInNewline = before.length === 0 || before.at(-1) === 0x0a;
  return after !== undefined && endsInNewline && after.subarray(0, before.length).equals(before);
}

async function contentsOf(
  snapshot: Snapshot,
  entries: readonly Entry[],
): Promise<Map<Entry, string>> {
  const lines = await storedLines(snapshot, entries);
  return new Map([...lines].map(([entry, line]) => [entry, identify(line).content]));
}

/** The events of the files that were changed other than by appending. */
async function displacedEntries(before: Snapshot, after: Snapshot): Promise<Entry[]> {
  const changed = await Promise.all(ROOTS.map((root) => changedFiles(before, after, root)));
  const byFile = await mapInChunks(changed.flat().filter(isBatch), 256, async (path) => {
    const was = await readIfReadable(before, path);
    if (!was || isAppendedTo(was, await readIfReadable(after, path))) return [];
    return parseBatch(path, was).entries;
  });
  return byFile.flat();
}

/** Only valid events count, so mending a published fault is no loss. Nor is a move, to the archive or anywhere else. */
export async function lostEvents(
  repo: Repository,
  before: Snapshot,
  after: Snapshot,
): Promise<LostEvent[]> {
  const displaced = await displacedEntries(before, after);
  const ids = new Set(displaced.map((entry) => entry.id));
  const namesakes = await Promise.all(ROOTS.map((root) => entriesWithIds(repo, after, root, ids)));
  const surviving = new Set((await contentsOf(after, namesakes.flat())).values());
  const losses: LostEvent[] = [];
  for (const [{ path, line, id, summary }, content] of await contentsOf(before, displaced)) {
    if (!surviving.has(content))
      losses.push({ id, path, line, name: `event ${id}`, text: summary, content });
  }
  return losses;
}

async function placesOfLines(
  snapshot: Snapshot,
  paths: readonly string[],
): Promise<Map<string, { path: string; line: number }>> {
  const places = new Map<string, { path: string; line: number }>();
  for (const path of paths) {
    const lines = splitLines(textOf(await readIfReadable(snapshot, path)));
    lines.forEach((text, index) => places.set(text.trimEnd(), { path, line: index + 1 }));
  }
  return places;
}

/** Spares splitting a long history into lines. */
async function keepsWholeLog(before: Snapshot, after: Snapshot): Promise<boolean> {
  if (await mayDiffer(before, after, FRAGMENTS_FOLDER)) return false;
  if (!(await mayDiffer(before, after, HISTORY_FILE))) return true;
  const was = await readIfReadable(before, HISTORY_FILE);
  return !was || isAppendedTo(was, await readIfReadable(after, HISTORY_FILE));
}

/** A formatter such as Prettier closes up a line's columns, and rewrites what it takes for emphasis. */
function withoutLayout(line: string): string {
  return line.replace(/[\s\\*_]+/g, '');
}

async function lostHistoryLines(before: Snapshot, after: Snapshot): Promise<Loss[]> {
  if (await keepsWholeLog(before, after)) return [];
  const [was, is] = await Promise.all([readLog(before), readLog(after)]);
  const changed = subtract(allLines(was), allLines(is), withoutLayout);
  const lost = changed.filter((line) => !isConflictMarker(line));
  if (lost.length === 0) return [];
  const places = await placesOfLines(before, [...was.fragments.keys(), HISTORY_FILE]);
  return lost.map((line) => {
    const parsed = parseLine(line);
    const name = parsed ? `history line "${parsed.time} ${parsed.tag}"` : 'history line';
    const place = places.get(line) ?? { path: HISTORY_FILE, line: 1 };
    return { ...place, name, text: parsed?.outcome ?? line, content: withoutLayout(line) };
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
