// A task with no label can only be told by its text, which an agent's line may put in other words.
// Among `Parse flags` and `Write docs`, `task done: flags are parsed` is about the first.
// Nothing is guessed: a line too many does no harm, but a wrong guess would leave a task with none.
import { memoize } from '../core/collections.js';
import { fitsSubject, type Need } from './needs.js';
import type { Statement } from './statements.js';

/** Each such line is compared with each task, so only the newest are read. */
const MOST_LINES = 200;
/** A number that the writer gave a task by counting. */
const COUNTED = /^task \d+$/;
const FILLER = /^(?:an?|and|are|as|at|by|for|from|in|is|it|of|on|or|the|to|with)$/;

/** The first letters of a word stand for it, so that `parse` meets `parsed` and `parser`. */
function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.test(word)).map((word) => word.slice(0, 4)));
}

/**
 * The number of the task's words that were said, and less than one more for their share of the task.
 * It is 0 unless most words of the shorter text are in the other, and one word in a long line tells nothing.
 */
function likeness(said: ReadonlySet<string>, task: string): number {
  const stems = stemsOf(task);
  const shared = [...stems].filter((stem) => said.has(stem)).length;
  const isMost = shared > Math.min(said.size, stems.size) / 2;
  const isTelling = shared > 1 || said.size <= 2;
  return isMost && isTelling ? shared + shared / (stems.size + 1) : 0;
}

/** The one of `tasks` that the statement is more like than any other. */
function taskDescribedBy(statement: Statement, tasks: readonly string[]): string | undefined {
  if (statement.text && tasks.includes(statement.text)) return statement.text;
  const said = stemsOf(statement.text ?? statement.line);
  const [best, second] = [...new Set(tasks)]
    .map((task) => ({ task, score: likeness(said, task) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > (second?.score ?? 0) ? best.task : undefined;
}

function accept(need: Need, { key }: Statement): void {
  if (!need.keys.includes(key)) need.keys.push(key);
}

/**
 * Lets each unlabelled task's need accept the statements that describe it. Returns those
 * that describe some task, ticked or not, and so cannot stand for another.
 */
export function acceptOwnWords(
  needs: readonly Need[],
  statements: readonly Statement[],
): Set<Statement> {
  const candidates = statements.filter((each) => each.isUnlabelledTask || COUNTED.test(each.key));
  const describing = new Set<Statement>();
  for (const statement of candidates.slice(-MOST_LINES)) {
    // The ticks of one list share its array.
    const described = new Map<readonly string[], string | undefined>();
    for (const need of needs) {
      const { unlabelled } = need;
      if (!unlabelled || !fitsSubject(statement, need)) continue;
      const { among, text } = unlabelled;
      const task = memoize(described, among, () => taskDescribedBy(statement, among));
      if (task !== undefined) describing.add(statement);
      if (task === text) accept(need, statement);
    }
  }
  return describing;
}

/** Two lines that describe no task stand for two ticks, in whichever order, but one stands for neither. */
function acceptIfEnough(needs: readonly Need[], statements: readonly Statement[]): void {
  const vague = statements.filter(({ isUnlabelledTask }) => isUnlabelledTask).slice(-MOST_LINES);
  const isEnoughBySubject = new Map<string, boolean>();
  for (const statement of vague) {
    const rivals = needs.filter((need) => fitsSubject(statement, need));
    const fitsAll = (other: Statement): boolean => rivals.every((need) => fitsSubject(other, need));
    const subject = JSON.stringify([statement.package, statement.change]);
    const isEnough = (): boolean => vague.filter(fitsAll).length >= rivals.length;
    if (!memoize(isEnoughBySubject, subject, isEnough)) continue;
    for (const need of rivals) accept(need, statement);
  }
}

/** Lets the ticks of one commit accept the statements that came with it: by their words, or else by their number. */
export function acceptCompanions(needs: readonly Need[], statements: readonly Statement[]): void {
  const describing = acceptOwnWords(needs, statements);
  const stated = new Set(statements.map(({ key }) => key));
  const accepted = new Set(needs.flatMap(({ keys }) => keys));
  acceptIfEnough(
    needs.filter(({ keys }) => !keys.some((key) => stated.has(key))),
    statements.filter((each) => !describing.has(each) && !accepted.has(each.key)),
  );
}
