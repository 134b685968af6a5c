import { eventsOf, type JournalView, readView } from '../branches/view.js';
import { UsageError } from '../core/errors.js';
import { isInvalid } from '../core/findings.js';
import { folded } from '../core/folding.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { compareText } from '../core/text.js';
import { entryOf, oldestFirst } from '../journal/entry.js';
import { EVENT_TYPES, type JournalEvent } from '../journal/event.js';
import { normalPath, pathTest, searchWords } from '../journal/matching.js';
import { eventValueOf } from '../journal/parse.js';
import { matchSessions } from '../journal/sessions.js';
import { type EventState, eventStates, type Item, itemOf } from '../journal/state.js';
import { instantOf } from '../journal/timestamp.js';
import type { Repository } from '../repo/repository.js';
import { openFolder } from '../store/lookup.js';
import {
  eventsWithWords,
  type IndexedEvent,
  indexedEventOf,
  indexLineOf,
  type SearchFacts,
} from '../store/search-index.js';
import { checkCount, pathsMeantBy } from './options.js';

export interface SearchOptions {
  /** Each must be in the summary, the details or a next action: literally, in any case. */
  words?: string[];
  /** Events that name one of these paths, a folder above it, or anything below it. */
  files?: string[];
  type?: string;
  tag?: string;
  scope?: string;
  agent?: string;
  /** `YYYY-MM-DD` in UTC, or a time with a zone. */
  since?: string;
  /** Only open events. */
  open?: boolean;
  /** Also on unmerged branches and in sibling worktrees. */
  all?: boolean;
  /** 20 by default. */
  limit?: number;
}

export interface FoundItem extends Item {
  details: string | null;
  nextActions?: string[] | undefined;
  state: EventState;
  archived?: true | undefined;
}

export interface SearchResult {
  /** Open events first, then the newest. */
  items: FoundItem[];
  /** How many events match in all. */
  total: number;
}

interface Hit {
  facts: SearchFacts;
  state: EventState;
}

/** Matches that are newest first, and the rule for their state. */
interface Source {
  events: IndexedEvent[];
  stateOf(facts: SearchFacts): EventState;
}

function instantSince(since: string): number {
  const instant = [since, `${since}Z`, `${since}T00:00Z`, `${since}-01T00:00Z`]
    .map(instantOf)
    .find((each) => each !== undefined);
  if (instant === undefined)
    throw new UsageError(`--since takes a date such as 2026-07-05, not "${since}"`);
  return instant;
}

/** The filters that need an event's facts. */
function factFilters({
  type,
  tag,
  scope,
  agent,
  since,
}: SearchOptions): ((facts: SearchFacts) => boolean)[] {
  const isSame =
    (wanted: string) =>
    (value = ''): boolean =>
      folded(value.trim()) === folded(wanted.trim());
  const filters: ((facts: SearchFacts) => boolean)[] = [];
  if (type !== undefined) filters.push((facts) => isSame(type)(facts.type));
  if (agent !== undefined) filters.push((facts) => isSame(agent)(facts.agent));
  if (tag !== undefined) filters.push(({ tags = [] }) => tags.some(isSame(tag)));
  if (scope !== undefined)
    filters.push((facts) => facts.scope?.map(normalPath).some(isSame(normalPath(scope))) ?? false);
  if (since !== undefined) {
    const earliest = instantSince(since);
    filters.push(({ time }) => time >= earliest);
  }
  return filters;
}

/** A condensed journal keeps every event whose state depends on more than its own folder. */
function stateRule(entries: JournalView['entries']): Source['stateOf'] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const stateOf = eventStates(entries);
  return ({ id, open }) => {
    const entry = byId.get(id);
    if (entry) return stateOf(entry);
    return open ? 'open' : 'closed';
  };
}

async function* liveSources(
  { opened, journal }: JournalView,
  words: readonly string[],
): AsyncGenerator<Source> {
  const stateOf = stateRule(journal.keptEntries);
  for (const digest of opened.digests)
    yield { events: await eventsWithWords(opened.snapshot, opened.reader, digest, words), stateOf };
}

async function* archiveSources(
  { opened, journal }: JournalView,
  words: readonly string[],
): AsyncGenerator<Source> {
  const { reader, digests } = await openFolder(opened.repo, opened.snapshot, ARCHIVE_FOLDER);
  if (digests.length === 0) return;
  const entries = [...journal.keptEntries, ...digests.flatMap((digest) => digest.entries)];
  const namedElsewhere = new Set(entries.flatMap(({ unknownRefs }) => unknownRefs ?? []));
  const endedSessions = new Set([...matchSessions(entries).keys()].map(({ id }) => id));
  function stateOf({ id, open, canBeHidden }: SearchFacts): EventState {
    if (!open || namedElsewhere.has(id) || endedSessions.has(id)) return 'closed';
    return canBeHidden ? 'hidden' : 'open';
  }
  for (const digest of digests)
    yield { events: await eventsWithWords(opened.snapshot, reader, digest, words), stateOf };
}

function foreignSources({ foreign, entries }: JournalView, words: readonly string[]): Source[] {
  if (foreign.size === 0) return [];
  const newestFirst = [...foreign.values()].sort((a, b) => oldestFirst(b.entry, a.entry));
  const events = newestFirst.map(({ entry, text }) =>
    indexedEventOf(indexLineOf(entry, eventValueOf(text) as JournalEvent, ''), ''),
  );
  return [
    {
      events: events.filter(({ text }) => words.every((word) => text.includes(word))),
      stateOf: stateRule(entries),
    },
  ];
}

function bestFirst(a: Hit, b: Hit): number {
  return (
    Number(b.state === 'open') - Number(a.state === 'open') ||
    b.facts.time - a.facts.time ||
    compareText(b.facts.id, a.facts.id)
  );
}

async function itemsOf(
  { opened, foreign }: JournalView,
  hits: readonly Hit[],
): Promise<FoundItem[]> {
  const events = await eventsOf(
    opened.snapshot,
    foreign,
    hits.map(({ facts }) => facts),
  );
  return hits.flatMap(({ facts: { id, time, path, line }, state }) => {
    const event = events.get(id);
    if (!event) return [];
    const archived = path.startsWith(`${ARCHIVE_FOLDER}/`) || undefined;
    return [
      {
        ...itemOf(entryOf(event, time, path, line)),
        closed: undefined,
        details: event.details ?? null,
        nextActions: event.next_actions,
        state,
        archived,
      },
    ];
  });
}

/** A repository may have types of its own and files with odd names, so these are only mentioned if nothing was found. */
function noteLikelyMistakes({ listener }: Repository, { type, files = [] }: SearchOptions): void {
  if (type !== undefined && !EVENT_TYPES.includes(type.trim().toLowerCase()))
    listener.note(`"${type}" is none of the usual types: ${EVENT_TYPES.join(', ')}`);
  if (files.some((file) => file.includes('*')))
    listener.note('--file takes a file or a folder, and no pattern');
}

/** The events that have every word and pass every filter, the archive's included. */
export async function search(repo: Repository, options: SearchOptions = {}): Promise<SearchResult> {
  const { limit = 20 } = options;
  checkCount('limit', limit);
  const words = searchWords(options.words ?? []);
  const paths = options.files?.flatMap((file) => pathsMeantBy(repo, file)) ?? [];
  const concernsPaths = pathTest(paths);
  const filters = factFilters(options);
  const view = await readView(repo, { all: options.all });
  repo.listener.warn(view.journal.findings.filter(isInvalid));

  let rejected = 0;
  const seen = new Set<string>();
  const hits: Hit[] = [];
  function gather({ events, stateOf }: Source): void {
    let openHits = 0;
    for (const event of events) {
      if (paths.length > 0 && !concernsPaths(event.files())) continue;
      if (seen.has(event.id)) continue;
      seen.add(event.id);
      // Once a source has given enough open events, its older ones only need counting.
      const onlyCounts = openHits >= limit && filters.length === 0 && !options.open;
      if (onlyCounts) continue;
      const facts = event.facts();
      const state = stateOf(facts);
      const isWanted =
        filters.every((passes) => passes(facts)) && (state === 'open' || !options.open);
      if (!isWanted) rejected++;
      else if (openHits < limit) hits.push({ facts, state });
      if (isWanted && state === 'open') openHits++;
    }
  }
  for (const sources of [
    liveSources(view, words),
    archiveSources(view, words),
    foreignSources(view, words),
  ]) {
    for await (const source of sources) gather(source);
  }
  if (hits.length === 0) noteLikelyMistakes(repo, options);
  return {
    items: await itemsOf(view, hits.sort(bestFirst).slice(0, limit)),
    total: seen.size - rejected,
  };
}
