// Parsing every line of a long history is slow, so each is parsed only once it can matter.
import { countBy, groupBy, memoize } from '../core/collections.js';
import { sharedLines } from '../history/growth.js';
import type { Statement } from '../history/statements.js';
import type { Transition } from '../history/transition.js';

const TASK_TAG = /openspec-apply-change/i;
/** As the hooks write it: `task 1.2 done: … (change "add-log")`, perhaps with a package after it. */
const CLOSING_CHANGE = /\(change "[^"()]+"\)(?: in package "[^"]+")?$/;
/** The start of a name, as far as neither a line nor a pattern would escape it. */
const PLAIN_START = /^[\w-]*/;

function isBareTaskLine(line: string): boolean {
  return TASK_TAG.test(line) && !CLOSING_CHANGE.test(line);
}

/** A pattern for what each line that names the transition in full has, among others. */
function telltaleOf(transition: Transition): string {
  if (!('change' in transition)) return transition.tag;
  return `change:?\\s\\W?${PLAIN_START.exec(transition.change)?.[0]}`;
}

/** The lines of a history. A line always gives the same statements, so what is learnt about them lasts. */
export class LineIndex {
  private readonly parsed = new Map<number, Statement[]>();
  private hasBareLine: boolean | undefined;

  constructor(
    private readonly lines: readonly string[],
    private readonly parse: (line: string) => Statement[],
  ) {}

  /** The statements of the lines from this position on. */
  from(start: number): Statement[] {
    return this.where(start, () => true);
  }

  /** The statements of the first task line that names each change. */
  oneTaskOfEachChange(): Statement[] {
    const seen = new Set<string>();
    return this.where(0, (line) => {
      const mention = TASK_TAG.test(line) ? CLOSING_CHANGE.exec(line)?.[0] : undefined;
      if (mention === undefined || seen.has(mention)) return false;
      seen.add(mention);
      return true;
    });
  }

  /** The statements of the lines before position `end` that may name one of the transitions in full. */
  mentioning(transitions: readonly Transition[], end: number): Statement[] {
    if (transitions.length === 0) return [];
    const telltale = new RegExp([...new Set(transitions.map(telltaleOf))].join('|'), 'i');
    return this.where(0, (line, position) => position < end && telltale.test(line));
  }

  /** The statements, by key, of the lines that an earlier version of the history lacks. */
  beyond(earlier: readonly string[]): Map<string, Statement[]> {
    const shared = sharedLines(this.lines, earlier);
    const copiesLeft = countBy(earlier.slice(shared), String);
    const statements = this.where(shared, (line) => {
      const copies = copiesLeft.get(line) ?? 0;
      copiesLeft.set(line, copies - 1);
      return copies <= 0;
    });
    return groupBy(statements, ({ key }) => key);
  }

  /** Whether a line may be like `task 1.2 done`, which names no change. */
  mayHaveBareTaskLine(): boolean {
    this.hasBareLine ??= this.lines.some(isBareTaskLine);
    return this.hasBareLine;
  }

  bareTaskStatements(): Statement[] {
    return this.where(0, isBareTaskLine);
  }

  private where(start: number, isWanted: (line: string, position: number) => boolean): Statement[] {
    const statements: Statement[] = [];
    for (let position = start; position < this.lines.length; position++) {
      const line = this.lines[position] ?? '';
      if (!isWanted(line, position)) continue;
      statements.push(...memoize(this.parsed, position, () => this.parse(line)));
    }
    return statements;
  }
}
