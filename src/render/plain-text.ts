import { oneLine, shorten } from '../core/text.js';
import type { StateDiff } from '../journal/diff.js';
import type { Item } from '../journal/state.js';

export function describeItem({ type, summary, context, closed }: Item): string {
  return `${oneLine(type)}${closed ? ', closed' : ''}: ${shorten(oneLine(summary), 200)} [${oneLine(context)}]`;
}

export function describeDiff({ opened, closed }: StateDiff): string[] {
  return [
    ...opened.map((item) => `opened ${describeItem(item)}`),
    ...closed.map((item) => `closed ${describeItem(item)}`),
  ];
}
