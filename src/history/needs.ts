// What a statement must say to stand for a transition.
import { splitLabel } from './labels.js';
import { formatLine } from './line.js';
import { TOP_PACKAGE } from './packages.js';
import { keyOfLabel, type Statement, statementsOf } from './statements.js';
import { outcomeOf, type Transition } from './transition.js';

export interface Need {
  /** The statement that the transition's own line would make. */
  own: Statement;
  /** A statement with any of these keys will do. The first is the key of `own`. */
  keys: string[];
  looseKeys: string[];
  /** The key of the label that the task had before it was renumbered, as within a squash. */
  formerKeys: string[];
  /** A statement that gives one of these texts is about another task with the same label. */
  rivalTexts: (string | undefined)[];
  /** For a task with no label: its text, and those of all such tasks of its change. */
  unlabelled?: { text: string; among: readonly string[] } | undefined;
}

/** `1.2`, `**1.2**` and `T1` */
const UNMISTAKABLE_LABEL = /^(?:\*\*)?T?\d/;

function statementFor(transition: Transition): Statement {
  const outcome = outcomeOf(transition);
  const [read] = statementsOf(formatLine(new Date(0), transition.tag, outcome));
  return {
    ...(read ?? { line: '', key: outcome, looseKeys: [] }),
    change: 'change' in transition ? transition.change : undefined,
    package: read?.package ?? TOP_PACKAGE,
  };
}

/**
 * A writer may take a task's label for part of its text. Then `3. [x] B1 Sign in` is logged as
 * `task done: B1 Sign in` or `task 3 done: B1 Sign in`, and not as `task B1 done: Sign in`.
 */
function otherReadings(transition: Transition): Statement[] {
  if (transition.tag !== 'openspec-apply-change') return [];
  const { ordinal, text, wording } = transition;
  if (text === wording || UNMISTAKABLE_LABEL.test(wording)) return [];
  return [statementFor({ ...transition, label: ordinal, text: wording })];
}

/** And the other way round: `task S3 done` stands for `- [x] S3 bucket`. */
function keysOfFirstWord(transition: Transition): string[] {
  if (transition.tag !== 'openspec-apply-change') return [];
  const label = splitLabel(transition.wording)?.label;
  return label ? [keyOfLabel(label)] : [];
}

function formerKeysOf(transition: Transition): string[] {
  if (transition.tag !== 'openspec-apply-change' || !transition.formerLabel) return [];
  return [keyOfLabel(transition.formerLabel)];
}

function rivalTextsOf(transition: Transition): (string | undefined)[] {
  if (transition.tag !== 'openspec-apply-change') return [];
  return transition.rivalTexts.map((text) => statementFor({ ...transition, text }).text);
}

function unlabelledTaskOf(transition: Transition): Need['unlabelled'] {
  if (transition.tag !== 'openspec-apply-change' || transition.label) return undefined;
  return { text: transition.text, among: transition.unlabelledTexts };
}

export function needOf(transition: Transition): Need {
  const own = statementFor(transition);
  const readings = [own, ...otherReadings(transition)];
  return {
    own,
    keys: [...new Set([...readings.map(({ key }) => key), ...keysOfFirstWord(transition)])],
    looseKeys: readings.flatMap(({ looseKeys }) => looseKeys),
    formerKeys: formerKeysOf(transition),
    // Long texts are cut, and may then be the same.
    rivalTexts: rivalTextsOf(transition).filter((text) => text !== own.text),
    unlabelled: unlabelledTaskOf(transition),
  };
}

/** Records that a statement is about the change and the package of the transition that it stands for. */
export function assignTo({ own }: Need, statement: Statement): void {
  statement.change = own.change;
  statement.package = own.package;
}

/** Whether the statement names the transition's change and package, or leaves them open. */
export function fitsSubject(statement: Statement, { own }: Need): boolean {
  const { change = own.change, package: folder = own.package } = statement;
  return change === own.change && folder === own.package;
}
