import { withSortedKeys } from '../core/json.js';
import { checkEvent } from './check-event.js';
import type { JournalEvent } from './event.js';
import { eventValueOf } from './parse.js';
import { valuesForHelper } from './python-helper.js';

/** What makes a line the same event as another, whatever its spacing, escapes or key order. */
export interface Identity {
  /** The event's id; a line that has none stands for itself. */
  id: string;
  content: string;
}

/** An event is still the same one after `repair` has made it readable for the Python helper. */
function applyHelperValues(event: JournalEvent, line: string): void {
  for (const { path, value } of valuesForHelper(event, line)) {
    const [field = '', key] = path;
    if (key === undefined) event[field] = value;
    else (event[field] as Record<string, unknown>)[key] = value;
  }
}

export function identify(line: string): Identity {
  const text = line.trim();
  const value = eventValueOf(text) as { id?: unknown } | null | undefined;
  const notAnEvent = { id: `line ${text}`, content: text };
  if (typeof value?.id !== 'string') return notAnEvent;
  const checked = checkEvent(value);
  if ('event' in checked) applyHelperValues(checked.event, text);
  // Parsing rounds an integer this long, so two that differ would pass for equal.
  const longIntegers = text.match(/(?<=[:,[] ?)-?\d{16,}(?= ?[,\]}])/g) ?? [];
  try {
    return {
      id: value.id.trim(),
      content: JSON.stringify(value, withSortedKeys) + longIntegers.sort().join(),
    };
  } catch {
    // It is nested too deeply to write out.
    return notAnEvent;
  }
}
