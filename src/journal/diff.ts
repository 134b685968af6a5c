import type { Item, ListName, State } from './state.js';

export interface StateDiff {
  opened: Item[];
  closed: Item[];
}

export function diffStates(before: State, after: State, lists: readonly ListName[]): StateDiff {
  const onlyIn = (state: State, other: State): Item[] =>
    lists.flatMap((list) => {
      // An action that a newer twin now stands for is still open.
      const refs = new Set(other[list].flatMap((item) => [item.ref, ...(item.twins ?? [])]));
      return state[list].filter((item) => !refs.has(item.ref));
    });
  return { opened: onlyIn(after, before), closed: onlyIn(before, after) };
}
