import { addTo } from '../core/collections.js';
import { formatLine, parseLine, withoutEscapes } from './line.js';
import { outcomeOf, type Transition } from './transition.js';

/** A history line's statement that one transition happened. It can stand for one transition only. */
export interface Statement {
  line: string;
  /** Names the transition, but for its change. */
  key: string;
  /** What still fits after a squash or a rebase has reshaped the transition, such as a renumbered task's text. */
  looseKeys: string[];
  /** The change that it names, if any. */
  change?: string | undefined;
  /** The plan entry that it names, if any. */
  entry?: string;
}

const QUOTED_CHANGE =
  /\bchange:? ["'`\u201c\u2018]([^"`\u201d\u2019]+?)["'`\u201d\u2019](?=\W|$)/gi;
const TASK_NUMBERS =
  /\btasks? #?([\w.]+(?:(?:, ?| ?[+&] ?|,? and )[\w.]+)*) (?:done|completed?)\b/i;

function changeNamedIn(outcome: string): string | undefined {
  return (
    [...outcome.matchAll(QUOTED_CHANGE)].at(-1)?.[1] ??
    /\(change:? ([^\s()]+)\)$|^change:? (\S+) /i.exec(outcome)?.slice(1).find(Boolean)
  );
}

function taskStatements(line: string, outcome: string): Statement[] {
  const [opening = ''] = outcome.split(':');
  // In the middle of a task's text, "change" is just a verb.
  const change =
    changeNamedIn(/\(change [^()]*\)$|\bchange:? \S+$/i.exec(outcome)?.[0] ?? '') ??
    changeNamedIn(opening);
  const text = /^task (?:\S+ )?done: ?(.*?)(?: ?\(change "[^"]*"\))?$/i.exec(outcome)?.[1];
  const numbers = TASK_NUMBERS.exec(text === undefined ? outcome : opening)?.[1];
  if (!numbers)
    return [{ line, change, key: `text ${text}`, looseKeys: [`text ${text}`, 'unnumbered'] }];
  return numbers.split(/,? and |[ ,+&]+/).map((number) => ({
    line,
    change,
    key: `task ${number}`,
    looseKeys: text ? [`text ${text}`] : [],
  }));
}

export function statementsOf(line: string): Statement[] {
  const { tag, outcome } = parseLine(withoutEscapes(line)) ?? { tag: '', outcome: '' };
  if (tag === 'openspec-apply-change') return taskStatements(line, outcome);
  if (tag === 'openspec-propose' || tag === 'openspec-archive-change')
    return [{ line, change: changeNamedIn(outcome), key: tag, looseKeys: [] }];
  if (tag === 'handoff-save')
    return [...outcome.matchAll(/HANDOFF-(\d+)/gi)]
      .slice(0, 1)
      .map((match) => ({ line, key: `save ${Number(match[1])}`, looseKeys: [] }));
  const [, entry, from, to] =
    (tag === 'plan-mode' &&
      /^(?:entry )?([^\s:]+):? (\S+?) ?(?:\u2192|-+>|=>|\bto\b) ?([\p{L}\p{N}_-]+)/u.exec(
        outcome.toLowerCase(),
      )) ||
    [];
  return entry
    ? [{ line, entry, key: `plan ${entry} ${from} ${to}`, looseKeys: [`plan ${entry} ${to}`] }]
    : [];
}

/** The statement that the transition's own line would make. */
export function statementFor(transition: Transition): Statement {
  const [statement = { line: '', key: outcomeOf(transition), looseKeys: [] }] = statementsOf(
    formatLine(new Date(0), transition.tag, outcomeOf(transition)),
  );
  return { ...statement, change: 'change' in transition ? transition.change : undefined };
}

/** Statements waiting to be paired with the statements that transitions need, oldest first. */
export class StatementPool {
  private readonly waiting = new Map<string, Statement[]>();
  private readonly taken = new Set<Statement>();

  constructor(
    statements: readonly Statement[],
    private readonly match: 'exact' | 'loose' = 'exact',
  ) {
    for (const statement of statements.toReversed())
      for (const key of this.keysOf(statement))
        addTo(this.waiting, `${statement.change ?? ''}\n${key}`, statement);
  }

  /** Takes a statement that names the same change, else one that names none. */
  take(needed: Statement): Statement | undefined {
    for (const change of new Set([needed.change ?? '', ''])) {
      for (const key of this.keysOf(needed)) {
        const statements = this.waiting.get(`${change}\n${key}`) ?? [];
        for (let statement; (statement = statements.pop());) {
          if (this.taken.has(statement)) continue;
          this.taken.add(statement);
          return statement;
        }
      }
    }
    return undefined;
  }

  private keysOf({ key, looseKeys }: Statement): string[] {
    return this.match === 'exact' ? [key] : [key, ...looseKeys];
  }
}
