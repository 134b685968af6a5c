// What is open: the rules that turn entries into the lists of HANDOFF.md and `status`.
import { formerRefsOf } from './carried.js';
import { type Claim, claimOf, liveClaims } from './claims.js';
import { contextEnds, type Contexts, isHiddenIn } from './contexts.js';
import { actionRef, type Entry, mostUrgentFirst, newestFirst } from './entry.js';
import { DEFAULT_PRIORITY } from './event.js';
import { matchSessions } from './sessions.js';

export const LISTS = ['blockers', 'actions', 'work', 'decisions', 'validations'] as const;
export type ListName = (typeof LISTS)[number];

/** The lists of what can be finished, and so claimed, and hidden by closing its context; and where it then goes. */
export const HIDDEN_LIST_OF = {
  blockers: 'hiddenBlockers',
  work: 'hiddenWork',
  actions: 'hiddenActions',
} as const;
type UnfinishedList = keyof typeof HIDDEN_LIST_OF;
export type HiddenList = (typeof HIDDEN_LIST_OF)[UnfinishedList];
export const UNFINISHED_LISTS = Object.keys(HIDDEN_LIST_OF) as UnfinishedList[];
export const HIDDEN_LISTS: readonly HiddenList[] = Object.values(HIDDEN_LIST_OF);

/** What another branch says of an item that is still open here. */
export interface Resolution {
  /** The item is not done: `close --carry` has made a copy of it, which has this id. */
  carried?: true | undefined;
  /** Its branch was given up, so this will not be merged. */
  abandoned?: true | undefined;
  /** The id of the event that says so. */
  id: string;
  branches: string[];
  summary: string;
  agent?: string | undefined;
}

/** An open event or next action. */
export interface Item {
  /** What `--resolve`, `--supersede`, `show` and `claim` take. */
  ref: string;
  /** The event's type, or `action`. */
  type: string;
  summary: string;
  context: string;
  ts: string;
  /** 0 is the most urgent, and 2 the default. */
  priority: number;
  agent?: string | undefined;
  files?: string[] | undefined;
  /** Only among the latest and recent events, which are listed whether open or not. */
  closed?: true | undefined;
  /** Other actions with the same text, which this one stands for. */
  twins?: string[];
  /** Where `close --carry` has copied it: the references that it had before, and those of its copies on other branches. */
  otherRefs?: string[];
  /** Who is working on it. */
  claim?: Claim;
  /** Every holder, where several clones claimed it without seeing each other. */
  claims?: Claim[];
  /** The unmerged branches that have closed it, and their words. */
  resolvedOn?: string[];
  resolutions?: Resolution[];
}

/** Each list has the most urgent first, and then the newest. */
export interface State extends Record<ListName | HiddenList, Item[]> {
  /** The latest event of each open context, newest first. */
  contexts: Item[];
}

export type EventState = 'open' | 'closed' | 'hidden';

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

export function canBeClaimed(type: string): boolean {
  const list = LIST_OF_TYPE.get(type);
  return list !== undefined && list in HIDDEN_LIST_OF;
}

export function hasOpenActions(entry: Entry): boolean {
  return entry.open && (entry.actions?.some((action) => action !== null) ?? false);
}

/** Whether closing its context would take the entry out of sight. Decisions and validations outlast their context. */
export function canBeHidden(entry: Entry): boolean {
  const list = listOf(entry);
  return list ? list in HIDDEN_LIST_OF : hasOpenActions(entry);
}

export function itemOf(entry: Entry): Item {
  const { id, type, summary, context, ts, priority = DEFAULT_PRIORITY, agent, files } = entry;
  const closed = entry.open ? undefined : true;
  const item: Item = { ref: id, type, summary, context, ts, priority, agent, files, closed };
  addOtherRefs(item, formerRefsOf(entry, id));
  return item;
}

export function addOtherRefs(item: Item, refs: readonly string[]): void {
  if (refs.length > 0) item.otherRefs = [...new Set([...(item.otherRefs ?? []), ...refs])];
}

/** Whether another branch has done or answered it, and may still be merged. */
export function isFinishedElsewhere({ resolutions = [] }: Item): boolean {
  return resolutions.some(finishes);
}

/** Nobody holds it, and no other branch has finished it. */
export function isFree(item: Item): boolean {
  return !item.claim && !isFinishedElsewhere(item);
}

export function finishes({ carried, abandoned }: Resolution): boolean {
  return !carried && !abandoned;
}

export function unfinishedItems(state: State): Item[] {
  return UNFINISHED_LISTS.flatMap((list) => state[list]);
}

export function hiddenItems(state: State): Item[] {
  return HIDDEN_LISTS.flatMap((list) => state[list]);
}

/** The item's own reference and those that it stands for. */
export function refsOf({ ref, twins = [] }: Item): string[] {
  return [ref, ...twins];
}

/** Every reference that means this piece of work. */
export function everyRefOf(item: Item): string[] {
  return [...refsOf(item), ...(item.otherRefs ?? [])];
}

/** Actions with the same text in one context show once. `entries` are in the order of the list. */
export function actionsOf(entries: readonly Entry[]): Item[] {
  const shown = new Map<string, Item>();
  for (const entry of entries) {
    entry.actions?.forEach((summary, index) => {
      if (summary === null) return;
      // Upper then lower case also folds ß and the final sigma.
      const key = `${entry.context}\n${summary.trim().toUpperCase().toLowerCase()}`;
      const ref = actionRef(entry.id, index);
      let item = shown.get(key);
      if (item) {
        item.twins ??= [];
        item.twins.push(ref);
      } else {
        item = {
          ...itemOf({ ...entry, carried: undefined }),
          ref,
          type: 'action',
          summary,
          files: undefined,
        };
        shown.set(key, item);
      }
      addOtherRefs(item, formerRefsOf(entry, ref));
    });
  }
  return [...shown.values()];
}

/** Gives each item of `state` the claims that `entries` hold on it. */
export function markClaims(state: State, entries: readonly Entry[], contexts: Contexts): void {
  const byRef = liveClaims(entries, contexts);
  if (byRef.size === 0) return;
  for (const item of unfinishedItems(state)) {
    const claims = everyRefOf(item)
      .flatMap((ref) => byRef.get(ref) ?? [])
      .map(claimOf);
    if (claims.length > 0) item.claim = claims[0];
    if (claims.length > 1) item.claims = claims;
  }
}

/** The open entries of each list, in no order. */
export function sortIntoLists(
  entries: readonly Entry[],
  isHidden: (entry: Entry) => boolean,
): Record<ListName | HiddenList, Entry[]> {
  const endedSessions = matchSessions(entries);
  const lists: Record<ListName | HiddenList, Entry[]> = {
    blockers: [],
    actions: [],
    work: [],
    decisions: [],
    validations: [],
    hiddenBlockers: [],
    hiddenWork: [],
    hiddenActions: [],
  };
  for (const entry of entries) {
    if (!entry.open || endedSessions.has(entry)) continue;
    const list = listOf(entry);
    if (list === 'blockers' || list === 'work')
      lists[isHidden(entry) ? HIDDEN_LIST_OF[list] : list].push(entry);
    else if (list) lists[list].push(entry);
    if (hasOpenActions(entry)) lists[isHidden(entry) ? 'hiddenActions' : 'actions'].push(entry);
  }
  return lists;
}

/** The lists as items, without claims. */
export function stateFrom(
  lists: Record<ListName | HiddenList, Entry[]>,
  latestOfContexts: Entry[],
): State {
  for (const list of Object.values(lists)) list.sort(mostUrgentFirst);
  return {
    contexts: latestOfContexts.sort(newestFirst).map(itemOf),
    blockers: lists.blockers.map(itemOf),
    actions: actionsOf(lists.actions),
    work: lists.work.map(itemOf),
    decisions: lists.decisions.map(itemOf),
    validations: lists.validations.map(itemOf),
    hiddenBlockers: lists.hiddenBlockers.map(itemOf),
    hiddenWork: lists.hiddenWork.map(itemOf),
    hiddenActions: actionsOf(lists.hiddenActions),
  };
}

export function latestOfOpenContexts(contexts: Contexts): Entry[] {
  return [...contexts.values()]
    .map(({ latest }) => latest)
    .filter((latest) => !isHiddenIn(contexts, latest));
}

/** The state of entries whose references have been applied. */
export function reduceState(entries: readonly Entry[]): State {
  const contexts = contextEnds(entries);
  const lists = sortIntoLists(entries, (entry) => isHiddenIn(contexts, entry));
  const state = stateFrom(lists, latestOfOpenContexts(contexts));
  markClaims(state, entries, contexts);
  return state;
}

/** Returns the function that tells the state of one of `entries`, whose references have been applied. */
export function eventStates(entries: readonly Entry[]): (entry: Entry) => EventState {
  const contexts = contextEnds(entries);
  const endedSessions = matchSessions(entries);
  return (entry) => {
    if (!entry.open || endedSessions.has(entry)) return 'closed';
    return canBeHidden(entry) && isHiddenIn(contexts, entry) ? 'hidden' : 'open';
  };
}

export function claimsOn({ claim, claims }: Item): Claim[] {
  return claims ?? (claim ? [claim] : []);
}
