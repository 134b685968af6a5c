// What `search` reads in place of a folder's files: a line for each event, newest first.
// The words are looked for in the line as it stands, and the rest is parsed only for a match.
import type { Digest } from '../cache/digests.js';
import type { Snapshot } from '../core/snapshot.js';
import { type Entry, newestFirst } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import { searchableText } from '../journal/matching.js';
import { eventValueOf } from '../journal/parse.js';
import { applyReferences } from '../journal/references.js';
import { matchSessions } from '../journal/sessions.js';
import { canBeHidden } from '../journal/state.js';
import type { FolderReader } from './folder-reader.js';
import { storedLines } from './stored-lines.js';

/** What the filters and the order need of an event. */
export interface SearchFacts extends Pick<
  Entry,
  'id' | 'time' | 'type' | 'agent' | 'path' | 'line'
> {
  /** As far as its own folder tells. */
  open: boolean;
  canBeHidden: boolean;
  tags?: string[] | undefined;
  scope?: string[] | undefined;
}

export interface IndexedEvent {
  id: string;
  /** Its summary, details and next actions, folded. */
  text: string;
  files(): string[] | undefined;
  facts(): SearchFacts;
}

type FactsRow = [
  time: number,
  type: string,
  agent: string | null,
  name: string,
  line: number,
  open: boolean,
  canBeHidden: boolean,
  tags: string[] | null,
  scope: string[] | null,
];

/** `<id> TAB <text> TAB <files> TAB <the other facts>`. Folded text and JSON hold no tab or newline. */
export function indexLineOf(entry: Entry, event: JournalEvent, folder: string): string {
  const { id, time, type, agent = null, path, line, open, files } = entry;
  const row: FactsRow = [
    time,
    type,
    agent,
    path.slice(folder.length),
    line,
    open,
    canBeHidden(entry),
    event.tags ?? null,
    event.scope ?? null,
  ];
  return [id, searchableText(event), files ? JSON.stringify(files) : '', JSON.stringify(row)].join(
    '\t',
  );
}

export function indexedEventOf(indexLine: string, folder: string): IndexedEvent {
  const [id = '', text = '', files, row = ''] = indexLine.split('\t');
  return {
    id,
    text,
    files: () => (files ? (JSON.parse(files) as string[]) : undefined),
    facts() {
      const [time, type, agent, name, line, open, hides, tags, scope] = JSON.parse(row) as FactsRow;
      return {
        id,
        time,
        type,
        agent: agent ?? undefined,
        path: folder + name,
        line,
        open,
        canBeHidden: hides,
        tags: tags ?? undefined,
        scope: scope ?? undefined,
      };
    },
  };
}

async function buildIndex(
  snapshot: Snapshot,
  reader: FolderReader,
  folder: string,
): Promise<string> {
  const { entries } = applyReferences(await reader.entries(folder));
  const endedSessions = matchSessions(entries);
  const lines = await storedLines(snapshot, entries);
  const indexLines = entries.sort(newestFirst).flatMap((entry) => {
    const event = eventValueOf(lines.get(entry) ?? '') as JournalEvent | undefined;
    if (typeof event?.summary !== 'string') return [];
    return [
      indexLineOf(endedSessions.has(entry) ? { ...entry, open: false } : entry, event, folder),
    ];
  });
  return indexLines.join('\n');
}

/** The events of one folder that have all of the folded `words`, newest first. */
export async function eventsWithWords(
  snapshot: Snapshot,
  reader: FolderReader,
  digest: Digest,
  words: readonly string[],
): Promise<IndexedEvent[]> {
  if (digest.keys === '') return [];
  const index = await reader.derivedText('search', digest, () =>
    buildIndex(snapshot, reader, digest.folder),
  );
  function hasWords(line: string): boolean {
    const start = line.indexOf('\t') + 1;
    const text = line.slice(start, line.indexOf('\t', start));
    return start > 0 && words.every((word) => text.includes(word));
  }
  return index
    .split('\n')
    .filter(hasWords)
    .map((line) => indexedEventOf(line, digest.folder));
}
