import { posix } from 'node:path';
import { memoize } from '../core/collections.js';
import type { State } from './state.js';

export interface Overlap {
  file: string;
  contexts: string[];
}

/** Files that open work claims in more than one context. */
export function overlapsIn(state: State): Overlap[] {
  const claims = new Map<string, Set<string>>();
  for (const { files = [], context } of state.work) {
    for (const file of files)
      memoize(claims, posix.normalize(file.replaceAll('\\', '/')), () => new Set()).add(context);
  }
  return [...claims]
    .filter(([, contexts]) => contexts.size > 1)
    .map(([file, contexts]) => ({ file, contexts: [...contexts].sort() }));
}
