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

/** The one of `tasks` of whose words the statement has the greatest share, if it has enough of any. */
function taskDescribedBy(statement: Statement, tasks: readonly string[]): string | undefined {
  if (statement.text && tasks.includes(statement.text)) return statement.text;
  const said = new Set(stemsOf(statement.text ?? statement.line));
  let best: string | undefined;
  // A line with a number may be about a task that has this number, so it takes more to tell.
  let bestShare = hasNoLabel(statement) ? 0 : 0.49;
  for (const task of tasks) {
    const stems = stemsOf(task);
    const share = stems.filter((stem) => said.has(stem)).length / stems.length;
    if (share <= bestShare || stems.length === 0) continue;
    best = task;
    bestShare = share;
  }
  return best;
}

/**
 * Lets each unlabelled task's need accept the statements that describe that task best.
 * Returns the statements that describe some task, and so cannot stand for another.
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
      const task = memoize(described, unlabelled.among, () =>
        taskDescribedBy(statement, unlabelled.among),
      );
      if (task !== undefined) describing.add(statement);
      if (task === unlabelled.text && !need.keys.includes(statement.key))
        need.keys.push(statement.key);
    }
  }
  return describing;
}
