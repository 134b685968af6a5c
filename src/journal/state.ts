import { actionRef, type Entry, newestFirst } from './entry.js';
import { matchSessions } from './sessions.js';

export const LISTS = ['blockers', 'actions', 'work', 'decisions', 'validations'] as const;
export type ListName = (typeof LISTS)[number];

/** An open event or next action. */
export interface Item {
  /** What `--resolve` and `--supersede` take. */
  ref: string;
  /** The event's type, or `action`. */
  type: string;
  summary: string;
  context: string;
  ts: string;
  agent?: string | undefined;
  files?: string[] | undefined;
  /** Only among the latest and recent events, which are listed whether open or not. */
  closed?: true | undefined;
  /** Older actions with the same text, which this one stands for. */
  twins?: string[];
}

/** Every list is newest first. */
export interface State extends Record<ListName, Item[]> {
  /** The latest event of each open context. */
  contexts: Item[];
  /** Unresolved blockers of closed contexts. */
  hiddenBlockers: Item[];
}

const LIST_OF_TYPE = new Map<string, ListName>([
  ['session_start', 'work'],
  ['plan', 'work'],
  ['todo', 'work'],
  ['blocker', 'blockers'],
  ['risk', 'blockers'],
  ['question', 'blockers'],
  ['decision', 'decisions'],
  ['validation', 'validations'],
]);

/** The list that an entry stands in while it is open and its context is too. */
export function listOf(entry: Entry): ListName | undefined {
  return entry.open ? LIST_OF_TYPE.get(entry.type) : undefined;
}

export function hasOpenActions(entry: Entry): boolean {
  return entry.open && (entry.actions?.some((action) => action !== null) ?? false);
}

export function itemOf({ id, type, summary, context, ts, agent, files, open }: Entry): Item {
  return { ref: id, type, summary, context, ts, agent, files, closed: open ? undefined : true };
}

export interface ContextEnds {
  latest: Entry;
  /** The last event with a `context_status`, which decides whether the context is closed. */
  deciding?: Entry | undefined;
}

export function contextEnds(entries: readonly Entry[]): Map<string, ContextEnds> {
  const contexts = new Map<string, ContextEnds>();
  for (const entry of entries) {
    let ends = contexts.get(entry.context);
    if (!ends) contexts.set(entry.context, (ends = { latest: entry, deciding: undefined }));
    else if (newestFirst(entry, ends.latest) < 0) ends.latest = entry;
    if (entry.contextStatus && (!ends.deciding || newestFirst(entry, ends.deciding) < 0))
      ends.deciding = entry;
  }
  return contexts;
}

function actionsOf(entries: Entry[]): Item[] {
  const shown = new Map<string, Item>();
  for (const entry of entries.sort(newestFirst)) {
    entry.actions?.forEach((summary, index) => {
      if (summary === null) return;
      // Upper then lower case also folds ß and the final sigma.
      const key = `${entry.context}\n${summary.trim().toUpperCase().toLowerCase()}`;
      const [ref, newer] = [actionRef(entry.id, index), shown.get(key)];
      if (newer) (newer.twins ??= []).push(ref);
      else shown.set(key, { ...itemOf(entry), ref, type: 'action', summary, files: undefined });
    });
  }
  return [...shown.values()];
}

/** The state of entries whose references have been applied. */
export function reduceState(entries: readonly Entry[]): State {
  const contexts = contextEnds(entries);
  const endedSessions = matchSessions(entries);
  const isHidden = (entry: Entry): boolean => {
    const deciding = contexts.get(entry.context)?.deciding;
    return (
      deciding !== undefined &&
      deciding.contextStatus !== 'active' &&
      newestFirst(entry, deciding) >= 0
    );
  };

  const lists: Record<ListName | 'hiddenBlockers', Entry[]> = {
    blockers: [],
    actions: [],
    work: [],
    decisions: [],
    validations: [],
    hiddenBlockers: [],
  };
  for (const entry of entries) {
    if (!entry.open || endedSessions.has(entry)) continue;
    const list = listOf(entry);
    if (list === 'decisions' || list === 'validations' || (list && !isHidden(entry)))
      lists[list].push(entry);
    else if (list === 'blockers') lists.hiddenBlockers.push(entry);
    if (hasOpenActions(entry) && !isHidden(entry)) lists.actions.push(entry);
  }

  const itemsOf = (list: Entry[]): Item[] => list.sort(newestFirst).map(itemOf);
  return {
    contexts: itemsOf(
      [...contexts.values()].map((ends) => ends.latest).filter((latest) => !isHidden(latest)),
    ),
    blockers: itemsOf(lists.blockers),
    actions: actionsOf(lists.actions),
    work: itemsOf(lists.work),
    decisions: itemsOf(lists.decisions),
    validations: itemsOf(lists.validations),
    hiddenBlockers: itemsOf(lists.hiddenBlockers),
  };
}
