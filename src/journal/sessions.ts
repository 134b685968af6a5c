import { addTo } from '../core/collections.js';
import { type Entry, oldestFirst } from './entry.js';

/** An end with an unknown reference may well name its start, so it is given no other. */
function seeksStart(entry: Entry): boolean {
  return entry.type === 'session_end' && !entry.paired && !entry.unknownRefs;
}

/** Maps each open session start to the end that closes it without naming it. */
export function matchSessions(entries: readonly Entry[]): Map<Entry, Entry> {
  const matches = new Map<Entry, Entry>();
  const stacks = new Map<string, Entry[]>();
  const keyOf = (entry: Entry, by: 'session' | 'agent' | 'agent without session'): string =>
    JSON.stringify([entry.context, by, by === 'session' ? entry.session : entry.agent]);
  const latestOpen = (key: string): Entry[] => {
    const stack = stacks.get(key) ?? [];
    while (stack.length > 0 && matches.has(stack.at(-1) as Entry)) stack.pop();
    return stack.slice(-1);
  };

  const awaitsPairing = (entry: Entry): boolean =>
    entry.type === 'session_start' ? entry.open : seeksStart(entry);

  for (const entry of entries.filter(awaitsPairing).sort(oldestFirst)) {
    if (entry.type === 'session_start') {
      addTo(stacks, keyOf(entry, 'agent'), entry);
      addTo(stacks, keyOf(entry, entry.session ? 'session' : 'agent without session'), entry);
      continue;
    }
    const keys = entry.session
      ? [keyOf(entry, 'session'), keyOf(entry, 'agent without session')]
      : [keyOf(entry, 'agent')];
    const start = keys.flatMap(latestOpen).sort(oldestFirst).at(-1);
    if (start) matches.set(start, entry);
  }
  return matches;
}
