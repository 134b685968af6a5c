// Tells a tick from a task that was only reworded, renumbered or moved.
import { groupBy } from '../core/collections.js';
import type { Task } from './tasks.js';

/** Two tasks are alike if this gives the same for both, and not undefined. */
type Likeness = (task: Task) => string | undefined;

/** From the surest sign that two tasks are one to the weakest. */
const LIKENESSES: Likeness[] = [
  ({ label, text, done }) => `${done} ${label} ${text}`,
  ({ wording, done }) => (wording ? `${done} ${wording}` : undefined),
  ({ text, done }) => (text ? `${done} ${text}` : undefined),
  ({ wording }) => wording || undefined,
  ({ text }) => text || undefined,
  ({ label }) => label,
  ({ label, done }) => (done && !label ? 'done' : undefined),
];

/** Comparing texts costs the square of their number, and a rewrite of more done tasks than this is another list. */
const MOST_REWRITTEN = 200;

function isSame(task: Task, other: Task | undefined): boolean {
  return task.done === other?.done && task.label === other.label && task.text === other.text;
}

/** Those of `tasks` that `others` does not have as they are and in the same place. */
function alteredTasks(tasks: readonly Task[], others: readonly Task[]): Task[] {
  return tasks.filter((task, index) => !isSame(task, others[index]));
}

function wordsOf({ text }: Task): Set<string> {
  return new Set(text.toLowerCase().split(' '));
}

function sharesMostWords(task: Task, other: Task): boolean {
  const words = wordsOf(task);
  const otherWords = wordsOf(other);
  const shared = [...words].filter((word) => otherWords.has(word));
  return shared.length * 2 > Math.min(words.size, otherWords.size);
}

/** Finds, for the tasks of a list, the tasks that they were in its earlier version. */
class Pairing {
  readonly earlierSelves = new Map<Task, Task>();
  private readonly unpaired: Set<Task>;

  constructor(
    before: readonly Task[],
    private readonly after: readonly Task[],
  ) {
    this.unpaired = new Set(before);
  }

  pairAlike(likeness: Likeness): void {
    if (this.unpaired.size === 0) return;
    const lastFirst = groupBy([...this.unpaired].reverse(), likeness);
    lastFirst.delete(undefined);
    for (const task of this.withoutEarlierSelf()) {
      this.pair(task, lastFirst.get(likeness(task))?.pop());
    }
  }

  /** Done tasks that were reworded and renumbered at once. */
  pairRewritten(): void {
    const candidates = [...this.unpaired].filter(({ done }) => done).slice(0, MOST_REWRITTEN);
    for (const task of this.withoutEarlierSelf().filter(({ done }) => done)) {
      const earlier = candidates.find(
        (each) => this.unpaired.has(each) && sharesMostWords(each, task),
      );
      this.pair(task, earlier);
    }
  }

  private withoutEarlierSelf(): Task[] {
    return this.after.filter((task) => !this.earlierSelves.has(task));
  }

  private pair(task: Task, earlier: Task | undefined): void {
    if (!earlier) return;
    this.earlierSelves.set(task, earlier);
    this.unpaired.delete(earlier);
  }
}

/** The tasks that are done in `after` and were not before. */
export function newlyDone(before: readonly Task[], after: readonly Task[]): Task[] {
  const altered = alteredTasks(after, before);
  const pairing = new Pairing(alteredTasks(before, after), altered);
  for (const likeness of LIKENESSES) pairing.pairAlike(likeness);
  pairing.pairRewritten();
  return altered.filter((task) => task.done && !pairing.earlierSelves.get(task)?.done);
}
