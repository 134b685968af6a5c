import { memoize } from '../core/collections.js';
import type { Need } from './needs.js';
import type { Statement } from './statements.js';

type Subject = Pick<Statement, 'change' | 'package'>;

function shelfName(subject: Subject, key: string): string {
  return `${subject.package ?? '\0'}\n${subject.change ?? ''}\n${key}`;
}

/** What a statement may be about to fit, from the most exact to the vaguest. */
function subjectsFor({ own }: Need): Subject[] {
  return [own, { change: own.change }, { package: own.package }, {}];
}

/** How closely a statement must fit, from the closest: in label and text, in its key, or in what outlasts a reshaping. */
const MATCHES = {
  verbatim: {
    offered: ({ key, text }: Statement) => [`${key}\n${text}`],
    sought: ({ own, formerKeys }: Need) =>
      [own.key, ...formerKeys].map((key) => `${key}\n${own.text}`),
  },
  exact: {
    offered: ({ key }: Statement) => [key],
    sought: ({ keys }: Need) => keys,
  },
  loose: {
    offered: ({ key, looseKeys }: Statement) => [key, ...looseKeys],
    sought: ({ keys, looseKeys, formerKeys }: Need) => [...keys, ...looseKeys, ...formerKeys],
  },
};

export type Match = keyof typeof MATCHES;

/** Statements waiting to be paired with transitions, oldest first. Each can be taken once. */
export class StatementPool {
  private readonly shelves = new Map<string, Set<Statement>>();

  constructor(
    statements: readonly Statement[],
    private readonly match: Match = 'exact',
  ) {
    for (const statement of statements) {
      for (const shelf of this.shelvesOf(statement)) shelf.add(statement);
    }
  }

  /** Takes a statement that names the same change and package, else one that leaves them out. */
  take(need: Need): Statement | undefined {
    const keys = MATCHES[this.match].sought(need);
    const names = subjectsFor(need).flatMap((subject) =>
      keys.map((key) => shelfName(subject, key)),
    );
    for (const name of names) {
      const statement = this.oldestOn(name, need);
      if (!statement) continue;
      for (const shelf of this.shelvesOf(statement)) shelf.delete(statement);
      return statement;
    }
    return undefined;
  }

  private oldestOn(name: string, { rivalTexts }: Need): Statement | undefined {
    for (const statement of this.shelves.get(name) ?? []) {
      if (!rivalTexts.includes(statement.text)) return statement;
    }
    return undefined;
  }

  private shelvesOf(statement: Statement): Set<Statement>[] {
    const keys = MATCHES[this.match].offered(statement);
    return keys.map((each) => memoize(this.shelves, shelfName(statement, each), () => new Set()));
  }
}
