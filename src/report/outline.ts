// Works out, from entries alone, what belongs where, and so which events must be read whole.
import { type Contexts, contextEnds } from '../journal/contexts.js';
import { type Entry, newest, newestFirst, targetOf } from '../journal/entry.js';
import { matchSessions } from '../journal/sessions.js';
import { finishes, hiddenItems, type Item, itemOf, type State } from '../journal/state.js';
import type { ReportSection } from './data.js';
import { type Limits, MOST_ANSWERS } from './limits.js';

export interface Outline {
  /** Every entry of every branch, with references applied. */
  entries: readonly Entry[];
  byId: ReadonlyMap<string, Entry>;
  contexts: Contexts;
  /** By reference, the first event that closed it. */
  closers: ReadonlyMap<string, Entry>;
  sections: Record<ReportSection, Item[]>;
}

function closersOf(entries: readonly Entry[]): Map<string, Entry> {
  const closers = new Map<string, Entry>();
  for (const entry of entries) {
    for (const ref of entry.refs ?? []) {
      const known = closers.get(ref);
      if (!known || entry.time < known.time) closers.set(ref, entry);
    }
  }
  for (const [start, end] of matchSessions(entries)) closers.set(start.id, end);
  return closers;
}

function sectionsOf(
  entries: readonly Entry[],
  byId: ReadonlyMap<string, Entry>,
  state: State,
): Record<ReportSection, Item[]> {
  const timeOf = ({ ref }: Item): number => byId.get(targetOf(ref))?.time ?? 0;
  const mostUrgentFirst = (a: Item, b: Item): number =>
    a.priority - b.priority || timeOf(b) - timeOf(a);
  const blockersOfType = (type: string): Item[] =>
    state.blockers.filter((item) => item.type === type);

  const work = [...state.work, ...state.actions].sort(mostUrgentFirst);
  const sessions = work.filter(({ type }) => type === 'session_start');
  const claimed = [...state.blockers, ...work].filter(({ claim }) => claim).sort(mostUrgentFirst);
  const active = new Set([...claimed, ...sessions]);
  const pastDecisions = entries.filter(({ type, open }) => type === 'decision' && !open);
  return {
    blocked: blockersOfType('blocker'),
    risks: blockersOfType('risk'),
    questions: blockersOfType('question'),
    active: [...active],
    next: work.filter((item) => !active.has(item)),
    hidden: hiddenItems(state),
    decisions: state.decisions,
    pastDecisions: pastDecisions.sort(newestFirst).map(itemOf),
  };
}

export function outlineOf(entries: readonly Entry[], state: State): Outline {
  const byId = new Map<string, Entry>();
  for (const entry of entries) byId.set(entry.id, entry);
  return {
    entries,
    byId,
    contexts: contextEnds(entries),
    closers: closersOf(entries),
    sections: sectionsOf(entries, byId, state),
  };
}

/** The items of the sections that fit in the page. */
export function listedItems({ sections }: Outline, limits: Limits): Item[] {
  return Object.values(sections).flatMap((items) => items.slice(0, limits.list));
}

/** The events in the page: those that are listed, what closed or answered them, and the newest. */
export function chosenEntries(outline: Outline, limits: Limits): Entry[] {
  const chosen = new Set<Entry | undefined>(newest(outline.entries, limits.recent));
  for (const { ref, resolutions } of listedItems(outline, limits)) {
    chosen.add(outline.byId.get(targetOf(ref)));
    chosen.add(outline.closers.get(ref));
    for (const { id } of resolutions?.filter(finishes).slice(0, MOST_ANSWERS) ?? [])
      chosen.add(outline.byId.get(id));
  }
  return [...chosen].filter((entry) => entry !== undefined);
}

/** Entries count in microseconds, and the page in milliseconds. */
export function millisecondsOf({ time }: Entry): number {
  return Math.floor(time / 1000);
}
