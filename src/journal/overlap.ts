import { memoize } from '../core/collections.js';
import { normalPath } from './matching.js';
import type { State } from './state.js';

export interface Overlap {
  file: string;
  contexts: string[];
}

/** Files that open work names in more than one context. Claimed work counts in its holder's context. */
export function overlapsIn(state: State): Overlap[] {
  const contextsByFile = new Map<string, Set<string>>();
  for (const { files = [], context, claim } of state.work) {
    for (const file of files)
      memoize(contextsByFile, normalPath(file), () => new Set()).add(claim?.context ?? context);
  }
  const shared = [...contextsByFile].filter(([, contexts]) => contexts.size > 1);
  return shared.map(([file, contexts]) => ({ file, contexts: [...contexts].sort() }));
}
