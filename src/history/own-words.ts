// A task with no label can only be told by its text, which an agent's line may put in other words.
// Among `Parse flags` and `Write docs`, `task done: wrote the docs` is about the second.
import { memoize } from '../core/collections.js';
import { fitsSubject, type Need } from './needs.js';
import type { Statement } from './statements.js';

/** Each such line is compared with each task, so only the newest are read. */
const MOST_LINES = 200;
/** A number that the writer gave a task by counting. */
const COUNTED = /^task \d+$/;
const FILLER = /^(?:an?|and|as|at|by|for|from|in|is|it|of|on|or|the|to|with)$/;

/** The first letters of a word stand for it, so that `parse` meets `parsed` and `parser`. */
function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER.test(word)).map((word) => word.slice(0, 4));
}

function hasNoLabel({ looseKeys }: Statement): boolean {
  return looseKeys.includes('unlabelled');
}

/** The one of `tasks` of whose words the statement has the greatest share, if that is at least `least`. */
function taskDescribedBy(
  statement: Statement,
  tasks: readonly string[],
  least: number,
): string | undefined {
  if (statement.text && tasks.includes(statement.text)) return statement.text;
  const said = new Set(stemsOf(statement.text ?? statement.line));
  let best = { task: undefined as string | undefined, share: 0 };
  for (const task of tasks) {
    const stems = stemsOf(task);
    const share = stems.filter((stem) => said.has(stem)).length / stems.length;
    if (share >= least && share > best.share) best = { task, share };
  }
  return best.task;
}

function accept(need: Need, { key }: Statement): void {
  if (!need.keys.includes(key)) need.keys.push(key);
}

/**
 * Lets each unlabelled task's need accept the statements that have half of its words, and more of them than of any
 * other task's. Returns the statements that describe some task so, ticked or not, and cannot stand for another.
 */
export function acceptOwnWords(
  needs: readonly Need[],
  statements: readonly Statement[],
): Set<Statement> {
  const candidates = statements.filter((each) => hasNoLabel(each) || COUNTED.test(each.key));
  const describing = new Set<Statement>();
  for (const statement of candidates.slice(-MOST_LINES)) {
    // The ticks of one list share its array.
    const described = new Map<readonly string[], string | undefined>();
    for (const need of needs) {
      const { unlabelled } = need;
      if (!unlabelled || !fitsSubject(statement, need)) continue;
      const { among, text } = unlabelled;
      const task = memoize(described, among, () => taskDescribedBy(statement, among, 0.5));
      if (task !== undefined) describing.add(statement);
      if (task === text) accept(need, statement);
    }
  }
  return describing;
}

/** A line that came with several ticks is about one of them, and there a single word may tell which. */
export function acceptHints(needs: readonly Need[], statements: readonly Statement[]): void {
  for (const statement of statements.filter(hasNoLabel).slice(-MOST_LINES)) {
    const fitting = needs.filter((need) => fitsSubject(statement, need));
    const texts = fitting.flatMap(({ unlabelled }) => unlabelled?.text ?? []);
    const task = taskDescribedBy(statement, texts, 0);
    const need = fitting.find(({ unlabelled }) => unlabelled && unlabelled.text === task);
    if (need) accept(need, statement);
  }
}
