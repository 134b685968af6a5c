import { HIDDEN_LIST_OF, type Item, type ListName, refsOf, type State } from './state.js';

export interface StateDiff {
  opened: Item[];
  closed: Item[];
  /** Not finished, but out of sight because their context was closed. */
  hidden: Item[];
}

function hiddenIn(state: State, list: ListName): Item[] {
  return list === 'decisions' || list === 'validations' ? [] : state[HIDDEN_LIST_OF[list]];
}

/** An action that a newer twin now stands for is still there. */
function without(items: readonly Item[], others: readonly Item[]): Item[] {
  const refs = new Set(others.flatMap(refsOf));
  return items.filter((item) => !refs.has(item.ref));
}

export function diffStates(before: State, after: State, lists: readonly ListName[]): StateDiff {
  const unfinished = (state: State, list: ListName): Item[] => [
    ...state[list],
    ...hiddenIn(state, list),
  ];
  return {
    opened: lists.flatMap((list) => without(after[list], before[list])),
    closed: lists.flatMap((list) => without(unfinished(before, list), unfinished(after, list))),
    hidden: lists.flatMap((list) => without(hiddenIn(after, list), hiddenIn(before, list))),
  };
}
