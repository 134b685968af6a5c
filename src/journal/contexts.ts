import { type Entry, newestFirst } from './entry.js';

export interface ContextEnds {
  latest: Entry;
  /** The last event with a `context_status`, which decides whether the context is closed. */
  deciding: Entry | undefined;
}

export type Contexts = ReadonlyMap<string, ContextEnds>;

function isNewer(entry: Entry, than: Entry | undefined): boolean {
  return !than || newestFirst(entry, than) < 0;
}

export function contextEnds(entries: readonly Entry[]): Contexts {
  const contexts = new Map<string, ContextEnds>();
  for (const entry of entries) {
    const ends = contexts.get(entry.context);
    if (!ends) {
      contexts.set(entry.context, {
        latest: entry,
        deciding: entry.contextStatus ? entry : undefined,
      });
      continue;
    }
    if (isNewer(entry, ends.latest)) ends.latest = entry;
    if (entry.contextStatus && isNewer(entry, ends.deciding)) ends.deciding = entry;
  }
  return contexts;
}

/** The event that has closed the context, unless it is open. */
export function closingEventOf(contexts: Contexts, context: string): Entry | undefined {
  const deciding = contexts.get(context)?.deciding;
  return deciding?.contextStatus === 'active' ? undefined : deciding;
}

/** A close hides only what was recorded up to it, so a blocker on a reused branch name shows. */
export function isHiddenIn(contexts: Contexts, entry: Entry): boolean {
  const closing = closingEventOf(contexts, entry.context);
  return closing !== undefined && !isNewer(entry, closing);
}

/** Whether the context was closed as abandoned, and nobody has recorded anything in it since. */
export function isAbandoned(contexts: Contexts, context: string): boolean {
  return contexts.get(context)?.latest.contextStatus === 'abandoned';
}
