import { jsonValueOf } from './parse.js';

/** What makes a line the same event as another, whatever its spacing, escapes or key order. */
export interface Identity {
  /** The event's id; a line that has none stands for itself. */
  id: string;
  content: string;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function identify(line: string): Identity {
  const text = line.trim();
  const value = jsonValueOf(text) as { id?: unknown } | null | undefined;
  // Parsing rounds an integer this long, so two that differ would pass for equal.
  const longIntegers =
    text
      .match(/(?<=[:,[] ?)-?\d{16,}(?= ?[,\]}])/g)
      ?.sort()
      .join() ?? '';
  try {
    if (typeof value?.id === 'string')
      return { id: value.id, content: JSON.stringify(value, withSortedKeys) + longIntegers };
  } catch {
    // Nested too deeply to write out: no valid event.
  }
  return { id: `line ${text}`, content: text };
}
