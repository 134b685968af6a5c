// A task with no label can only be told by its text, which an agent's line may put in other words.
// With `Parse flags` and `Write docs` ticked together, `task done: wrote the docs` stands for the second.
import { fitsSubject, type Need } from './needs.js';
import type { Statement } from './statements.js';

/** Each task is compared with each line. */
const MOST_COMPARED = 200;
/** A number that the writer gave a task by counting. */
const COUNTED = /^task \d+$/;

interface Pair {
  need: Need;
  statement: Statement;
  /** How much of the task's text the line has, from 0 to 1. */
  share: number;
}

/** The first letters of a word stand for it, so that `parse` meets `parsed` and `parser`. */
function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.map((word) => word.slice(0, 4)));
}

function hasNoLabel({ looseKeys }: Statement): boolean {
  return looseKeys.includes('unlabelled');
}

/** The pairs that may belong together, the most alike first. */
export function pairsByWords(needs: readonly Need[], statements: readonly Statement[]): Pair[] {
  const tasks = needs.filter(({ own }) => hasNoLabel(own)).slice(0, MOST_COMPARED);
  const lines = statements.filter((each) => hasNoLabel(each) || COUNTED.test(each.key));
  const pairs: Pair[] = [];
  for (const statement of lines.slice(0, MOST_COMPARED)) {
    const said = stemsOf(statement.text ?? statement.line);
    for (const need of tasks.filter((each) => fitsSubject(statement, each))) {
      const stems = [...stemsOf(need.own.text ?? '')];
      const share = stems.filter((stem) => said.has(stem)).length / stems.length;
      // A line with a number may be about a task that has this number, so it takes more to tell.
      const isAlike = hasNoLabel(statement) ? share > 0 : share >= 0.5;
      if (isAlike) pairs.push({ need, statement, share });
    }
  }
  return pairs.sort((a, b) => b.share - a.share);
}
