// The rows of the timeline: each context, with its sessions.
import { groupBy } from '../core/collections.js';
import { closingEventOf, isHiddenIn } from '../journal/contexts.js';
import { type Entry, newestFirst } from '../journal/entry.js';
import type { Branch, Capped, Session } from './data.js';
import { capped, type Limits } from './limits.js';
import { millisecondsOf, type Outline } from './outline.js';
import type { SafeText } from './safe-text.js';

/** A session that nothing ended is over once its context is closed. */
function endOf(start: Entry, { closers, contexts }: Outline): Entry | undefined {
  const closer = closers.get(start.id);
  if (closer) return closer;
  if (!start.open) return start;
  return isHiddenIn(contexts, start) ? closingEventOf(contexts, start.context) : undefined;
}

function sessionOf(start: Entry, outline: Outline, safe: SafeText): Session {
  const end = endOf(start, outline);
  return {
    agent: safe.name(start.agent ?? 'unknown-agent'),
    start: millisecondsOf(start),
    end: end && millisecondsOf(end),
  };
}

export function branchesOf(outline: Outline, limits: Limits, safe: SafeText): Capped<Branch> {
  const { contexts } = outline;
  const byContext = groupBy(outline.entries, ({ context }) => context);
  const latestOfEach = [...contexts.values()].map(({ latest }) => latest).sort(newestFirst);
  return capped(latestOfEach, limits.list, (latest) => {
    const entries = (byContext.get(latest.context) ?? []).sort(newestFirst);
    const starts = entries.filter(({ type }) => type === 'session_start');
    const closing = isHiddenIn(contexts, latest)
      ? closingEventOf(contexts, latest.context)
      : undefined;
    return {
      name: safe.name(latest.context),
      state: safe.name(closing?.contextStatus ?? 'open'),
      first: millisecondsOf(entries.at(-1) ?? latest),
      last: millisecondsOf(latest),
      events: entries.length,
      sessions: capped(starts, limits.list, (start) => sessionOf(start, outline, safe)),
    };
  });
}
