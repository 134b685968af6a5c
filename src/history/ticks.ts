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
];

/** Comparing texts costs the square of their number, and a rewrite of more tasks than this is another list. */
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

/** 0 unless they are most of the shorter text's. */
function countSharedWords(task: Task, other: Task): number {
  const words = wordsOf(task);
  const otherWords = wordsOf(other);
  const shared = [...words].filter((word) => otherWords.has(word)).length;
  return shared * 2 > Math.min(words.size, otherWords.size) ? shared : 0;
}

/** For each task of a list, the place in the earlier list of the nearest one above it that both have. */
function placesIn(
  tasks: readonly Task[],
  earlierIndexOf: (task: Task, index: number) => number | undefined,
): Map<Task, number> {
  const places = new Map<Task, number>();
  let place = -1;
  for (const [index, task] of tasks.entries()) {
    place = earlierIndexOf(task, index) ?? place;
    places.set(task, place);
  }
  return places;
}

/** Finds, for the tasks of a list, the tasks that they were in its earlier version. */
class Pairing {
  readonly earlierSelves = new Map<Task, Task>();
  readonly altered: ReadonlySet<Task>;
  private readonly unpaired: Set<Task>;

  constructor(
    private readonly before: readonly Task[],
    private readonly after: readonly Task[],
  ) {
    this.altered = new Set(alteredTasks(after, before));
    this.unpaired = new Set(alteredTasks(before, after));
  }

  pairAlike(likeness: Likeness): void {
    if (this.unpaired.size === 0) return;
    const lastFirst = groupBy([...this.unpaired].reverse(), likeness);
    lastFirst.delete(undefined);
    for (const task of this.withoutEarlierSelf()) {
      this.pair(task, lastFirst.get(likeness(task))?.pop());
    }
  }

  /** Done tasks that have no label, or were renumbered too. Where a done and an open one fit as well, it was the done one. */
  pairReworded(): void {
    const candidates = [true, false].flatMap((wasDone) =>
      [...this.unpaired].filter(({ done }) => done === wasDone).slice(0, MOST_REWRITTEN),
    );
    for (const task of this.withoutEarlierSelf().filter(({ done }) => done)) {
      const left = candidates.filter((each) => this.unpaired.has(each));
      const counts = left.map((each) => countSharedWords(each, task));
      const most = Math.max(0, ...counts);
      if (most > 0) this.pair(task, left[counts.indexOf(most)]);
    }
  }

  /** A done task with no label may be put in wholly other words. Then only its place between the others tells. */
  pairByPlace(): void {
    if (this.unpaired.size === 0) return;
    const indexes = new Map(this.before.map((task, index) => [task, index]));
    const was = placesIn(this.before, (task, index) =>
      this.unpaired.has(task) ? undefined : index,
    );
    const is = placesIn(this.after, (task, index) => {
      const earlier = this.altered.has(task) ? this.earlierSelves.get(task) : this.before[index];
      return earlier && indexes.get(earlier);
    });
    this.pairAlike((task) =>
      task.done && !task.label ? String(was.get(task) ?? is.get(task)) : undefined,
    );
  }

  private withoutEarlierSelf(): Task[] {
    return [...this.altered].filter((task) => !this.earlierSelves.has(task));
  }

  private pair(task: Task, earlier: Task | undefined): void {
    if (!earlier) return;
    this.earlierSelves.set(task, earlier);
    this.unpaired.delete(earlier);
  }
}

export interface DoneTask extends Task {
  /** Its label before, if it has been renumbered as well. */
  formerLabel: string | undefined;
}

/** The tasks that are done in `after` and were not before. */
export function newlyDone(before: readonly Task[], after: readonly Task[]): DoneTask[] {
  const pairing = new Pairing(before, after);
  for (const likeness of LIKENESSES) pairing.pairAlike(likeness);
  pairing.pairReworded();
  pairing.pairByPlace();
  return [...pairing.altered].flatMap((task) => {
    const { done: wasDone, label } = pairing.earlierSelves.get(task) ?? {};
    const formerLabel = label === task.label ? undefined : label;
    return task.done && !wasDone ? [{ ...task, formerLabel }] : [];
  });
}
