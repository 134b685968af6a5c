import { countBy, groupBy, memoize } from '../core/collections.js';
import { oneLine, splitLines } from '../core/text.js';

export interface Task {
  number: string | undefined;
  text: string;
  done: boolean;
}

/** A list item that opens with a box of at most one mark. */
const BOXED_ITEM = /^(?:[-*+]|(\d{1,9})[.)]) ?\[( ?)([^\] ]?) ?\](.*)$/u;
const NUMBERED_TEXT = /^(?:\*\*)?(T?\d+[a-z]?(?:\.\d+[a-z]?)*)[.:)]?(?:\*\*)?:?(?: (.*))?$/;

type ListItem = Task & { ordinal: string | undefined };

function parseItem(line: string): ListItem | undefined {
  const [item, ordinal, padding, mark, rest = ''] = BOXED_ITEM.exec(oneLine(line)) ?? [];
  // `- [a](url)` is a link, but `- [ ](note)` is a task.
  if (!item || (/^[([]/.test(rest) && !(padding && !mark))) return undefined;
  const [, number, text = ''] = NUMBERED_TEXT.exec(rest.trim()) ?? [];
  return { ordinal, number, text: number ? text : rest.trim(), done: mark?.toLowerCase() === 'x' };
}

/** From one commit to the next, nearly every line of a task list stays the same. */
const parsedLines = new Map<string, ListItem | undefined>();

export function parseTasks(markdown: string): Task[] {
  if (parsedLines.size > 10_000) parsedLines.clear();
  const items = splitLines(markdown)
    .map((line) => memoize(parsedLines, line, () => parseItem(line)))
    .filter((item) => item !== undefined);
  const ordinals = countBy(items, (item) => item.ordinal ?? '');
  // The marker of an ordered list is a task's number only if no other task has it.
  return items.map(({ ordinal, number, text, done }) => ({
    number: number ?? (ordinal && ordinals.get(ordinal) === 1 ? ordinal : undefined),
    text,
    done,
  }));
}

/** From the surest sign that two tasks are one to the weakest. */
const LIKENESSES: ((task: Task) => string | undefined)[] = [
  ({ number, text, done }) => `${done} ${number} ${text}`,
  ({ text, done }) => (text ? `${done} ${text}` : undefined),
  ({ text }) => text || undefined,
  ({ number }) => number,
  ({ number, done }) => (done && !number ? 'done' : undefined),
];
/** Comparing texts costs the square of their number, and a rewrite of more done tasks than this is another list. */
const MOST_REWRITTEN = 200;

function sharesMostWords(a: Task, b: Task): boolean {
  const [first, second] = [a, b].map(({ text }) => new Set(text.toLowerCase().split(' '))) as [
    Set<string>,
    Set<string>,
  ];
  return (
    [...first].filter((word) => second.has(word)).length * 2 > Math.min(first.size, second.size)
  );
}

/** The tasks that are done in `after` and were not before, however they were reworded, renumbered or moved. */
export function newlyDone(allBefore: readonly Task[], allAfter: readonly Task[]): Task[] {
  // Most tasks are where and as they were.
  const isSame = (a: Task, b: Task | undefined): boolean =>
    a.done === b?.done && a.number === b.number && a.text === b.text;
  const unpaired = new Set(allBefore.filter((task, index) => !isSame(task, allAfter[index])));
  const after = allAfter.filter((task, index) => !isSame(task, allBefore[index]));
  const earlierSelf = new Map<Task, Task>();
  for (const likeness of LIKENESSES) {
    if (unpaired.size === 0) break;
    const candidates = groupBy([...unpaired].reverse(), likeness);
    candidates.delete(undefined);
    for (const task of after) {
      const match = earlierSelf.has(task) ? undefined : candidates.get(likeness(task))?.pop();
      if (!match) continue;
      earlierSelf.set(task, match);
      unpaired.delete(match);
    }
  }
  const rewritten = [...unpaired].filter((task) => task.done).slice(0, MOST_REWRITTEN);
  return after.filter((task) => {
    if (!task.done || earlierSelf.has(task)) return task.done && !earlierSelf.get(task)?.done;
    // Reworded and renumbered at once.
    const index = rewritten.findIndex((earlier) => sharesMostWords(earlier, task));
    if (index >= 0) rewritten.splice(index, 1);
    return index < 0;
  });
}
