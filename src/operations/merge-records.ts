// The drivers' work on event files and HISTORY.md. Undefined leaves a file that is not UTF-8 to git.
import { hasNulBytes } from '../core/text.js';
import { type EventMerge, mergeEvents, type Sides } from '../merge/events.js';
import { mergeHistory } from '../merge/history.js';

function areText(sides: Sides<Buffer>): boolean {
  return !Object.values(sides).some(hasNulBytes);
}

export function mergeEventFile(sides: Sides<Buffer>, markerSize: number): EventMerge | undefined {
  return areText(sides) ? mergeEvents(sides, markerSize) : undefined;
}

export function mergeHistoryFile(sides: Sides<Buffer>): Buffer | undefined {
  return areText(sides) ? mergeHistory(sides) : undefined;
}
