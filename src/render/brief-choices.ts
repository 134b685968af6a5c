// Which items a brief is about, and which of them comes first.
import { targetOf } from '../journal/entry.js';
import {
  claimsOn,
  isFinishedElsewhere,
  isFree,
  type Item,
  type State,
  unfinishedItems,
} from '../journal/state.js';
import { parseMilliseconds } from '../journal/timestamp.js';

/** A session or plan on another branch that is older than this has most likely been left. */
const UNDER_WAY_FOR_MS = 7 * 24 * 60 * 60 * 1000;

/** The state, and where the reader stands in it. */
export interface Standpoint {
  state: State;
  context: string;
  /** This context, and the names that its branch had before. */
  ownContexts: string[];
  /** Those and the default branch's. Their work is offered before other branches'. */
  nearContexts: string[];
  /** The last `session_end` or `handoff` on this branch or, if it has none, on the default branch. */
  lastSession: Item | undefined;
  now: Date;
}

export interface Choices {
  /** An item that is claimed on this branch. */
  held: Item | undefined;
  /** The free item to start with. */
  first: Item | undefined;
  /** What another branch has answered or finished. */
  answered: Item[];
  blockersHere: Item[];
  blockersElsewhere: Item[];
  /** The open next actions of the last session. */
  leftOff: Item[];
  /** The claimed items, then the open sessions and plans. */
  underWay: Item[];
  /** How many sessions and plans of other branches are too old to count as under way. */
  longLeft: number;
  /** The other todos and actions that nobody holds. */
  free: Item[];
}

export function isHere({ context }: { context: string }, { ownContexts }: Standpoint): boolean {
  return ownContexts.includes(context);
}

/** By priority. Among equals, what concerns this branch comes before other branches' business, which is often stale. */
function nearFirst(items: readonly Item[], { nearContexts }: Standpoint): Item[] {
  const distance = ({ context }: Item): number =>
    nearContexts.includes(context) ? nearContexts.indexOf(context) : nearContexts.length;
  return items.toSorted((a, b) => a.priority - b.priority || distance(a) - distance(b));
}

function freeWork(standpoint: Standpoint, leftOff: readonly Item[]): Item[] {
  const { actions, work } = standpoint.state;
  // Oldest first, as `claim` hands them out.
  const todos = work.filter(({ type }) => type === 'todo').reverse();
  const otherActions = actions.filter((item) => !leftOff.includes(item));
  return nearFirst([...todos, ...otherActions].filter(isFree), standpoint);
}

/** A question or a risk stops nobody, and another branch's blocker only at the top priority. */
function blocksThisBranch(item: Item, standpoint: Standpoint): boolean {
  return item.type === 'blocker' && (isHere(item, standpoint) || item.priority === 0);
}

/** The most urgent free item. Among equals: where this branch's last session left off, then a blocker, then other work. */
function firstStep(
  standpoint: Standpoint,
  leftOff: readonly Item[],
  free: readonly Item[],
): Item | undefined {
  const { state, lastSession } = standpoint;
  const blocking = state.blockers.filter((item) => blocksThisBranch(item, standpoint));
  const endedHere = lastSession && isHere(lastSession, standpoint);
  const pressing = endedHere ? [...leftOff, ...blocking] : [...blocking, ...leftOff];
  const candidates = [...pressing.filter(isFree), ...free.slice(0, 1)];
  return candidates.sort((a, b) => a.priority - b.priority)[0];
}

function isStillUnderWay(item: Item, standpoint: Standpoint): boolean {
  const age = standpoint.now.getTime() - parseMilliseconds(item.ts);
  return isHere(item, standpoint) || age < UNDER_WAY_FOR_MS;
}

export function chooseItems(standpoint: Standpoint): Choices {
  const { state, lastSession } = standpoint;
  const unfinished = unfinishedItems(state);
  const claimed = unfinished.filter(({ claim }) => claim);
  const answered = [...unfinished, ...state.decisions].filter(
    (item) => isFinishedElsewhere(item) && item.type !== 'session_start',
  );
  const unanswered = state.blockers.filter((item) => !isFinishedElsewhere(item));
  const begun = state.work.filter((item) => item.type !== 'todo' && isFree(item));
  const stillUnderWay = begun.filter((item) => isStillUnderWay(item, standpoint));
  const leftOff = state.actions.filter(({ ref }) => targetOf(ref) === lastSession?.ref);
  const free = freeWork(standpoint, leftOff);
  const first = firstStep(standpoint, leftOff, free);
  return {
    held: claimed.find((item) => claimsOn(item).some((claim) => isHere(claim, standpoint))),
    first,
    answered: nearFirst(answered, standpoint),
    blockersHere: unanswered.filter((item) => isHere(item, standpoint)),
    blockersElsewhere: unanswered.filter((item) => !isHere(item, standpoint)),
    leftOff,
    underWay: [...claimed, ...stillUnderWay],
    longLeft: begun.length - stillUnderWay.length,
    free: free.filter((item) => item !== first),
  };
}
