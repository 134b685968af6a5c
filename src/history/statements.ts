// Reads what a history line says has happened, whether a hook wrote it or an agent did in its own words.
import { splitLabel } from './labels.js';
import { parseLine, withoutEscapes } from './line.js';

/** A history line's statement that one transition happened. It can stand for one transition only. */
export interface Statement {
  line: string;
  /** Names the transition, but for its change and package: `task 1.2`, `save 7`. */
  key: string;
  /** What still fits after a squash or a rebase has reshaped the transition, such as a renumbered task's text. */
  looseKeys: string[];
  /** The change that it is about, if that is known. */
  change?: string | undefined;
  /** The package that it is about, if that is known: '' for the top one. */
  package?: string | undefined;
  /** The plan entry that it names, if any. */
  entry?: string;
  /** The text that it gives a task, if any. */
  text?: string | undefined;
  /** Whether it says that a task is done, and gives that no label. */
  isUnlabelledTask?: true;
}

type Claim = Omit<Statement, 'line' | 'package'>;

/** `change "c" archived in package "packages/api"` */
const IN_PACKAGE = /^(?<rest>.*) in package "(?<folder>.+)"$/s;

/** `change "add-log"`, in any kind of quotes. */
const QUOTED_CHANGE =
  /\bchange:? ["'`\u201c\u2018]([^"`\u201d\u2019]+?)["'`\u201d\u2019](?=\W|$)/gi;
/** `… (change add-log)` */
const BARE_CHANGE_AT_END = /\(change:? ([^\s()]+)\)$/i;
/** `change add-log …` */
const BARE_CHANGE_AT_START = /^change:? (\S+) /i;
/** Where a task's line names its change. In the middle of the task's text, "change" is just a verb. */
const CLOSING_MENTION = /\(change [^()]*\)$|\bchange:? \S+$/i;

/** `task 1.2 done: <text> (change "add-log")` */
const TASK_TEXT = /^task (?:\S+ )?done: ?(.*?)(?: ?\(change "[^"]*"\))?$/i;
/** `task UI-2 done`, `tasks 1.2, 1.3 and 2.1 completed` */
const TASK_LABELS =
  /\btasks? #?((?:[a-z]+-)?[\w.]+(?:(?:, ?| ?[+&] ?|,? and )(?:[a-z]+-)?[\w.]+)*) (?:done|completed?)\b/i;
const BETWEEN_LABELS = /,? and |[ ,+&]+/;

/** `tasks 1.2-1.4 done` */
const TASK_RANGE =
  /(?<=\btasks? )(?<group>(?:\d+\.)+)(?<first>\d\d?) ?(?:[-\u2013]|to|through) ?\k<group>(?<last>\d\d?)\b/i;

const SNAPSHOT_NUMBER = /HANDOFF-(\d+)/i;
/** `entry e02 approved → done`, with any kind of arrow. */
const PLAN_STEP =
  /^(?:entry )?(?<entry>[^\s:]+):? (?<from>\S+?) ?(?:\u2192|-+>|=>|\bto\b) ?(?<to>[\p{L}\p{N}_-]+)/u;

function changeNamedIn(text: string): string | undefined {
  const lastQuoted = [...text.matchAll(QUOTED_CHANGE)].at(-1);
  const match = lastQuoted ?? BARE_CHANGE_AT_START.exec(text) ?? BARE_CHANGE_AT_END.exec(text);
  return match?.[1];
}

export function keyOfLabel(label: string): string {
  return `task ${label.toLowerCase()}`;
}

function withRangeSpelledOut(text: string): string {
  const { group, first, last } = TASK_RANGE.exec(text)?.groups ?? {};
  const length = Number(last) - Number(first) + 1;
  if (!(length > 0)) return text;
  const labels = Array.from({ length }, (_, index) => `${group}${Number(first) + index}`);
  return text.replace(TASK_RANGE, labels.join(', '));
}

function taskClaims(outcome: string): Claim[] {
  const [beforeColon = ''] = outcome.split(':');
  const closingMention = CLOSING_MENTION.exec(outcome)?.[0] ?? '';
  const change = changeNamedIn(closingMention) ?? changeNamedIn(beforeColon);
  const text = TASK_TEXT.exec(outcome)?.[1];
  const textKey = `text ${text}`;
  const labels = TASK_LABELS.exec(
    withRangeSpelledOut(text === undefined ? outcome : beforeColon),
  )?.[1];
  if (!labels) {
    // `task done: B3 signed in` may well mean the task B3.
    const opening = splitLabel(text ?? '')?.label;
    const looseKeys = opening ? [textKey, keyOfLabel(opening)] : [textKey];
    return [{ change, text, key: textKey, looseKeys, isUnlabelledTask: true }];
  }
  const looseKeys = text ? [textKey] : [];
  return labels
    .split(BETWEEN_LABELS)
    .map((label) => ({ change, text, key: keyOfLabel(label), looseKeys }));
}

function saveClaims(outcome: string): Claim[] {
  const number = SNAPSHOT_NUMBER.exec(outcome)?.[1];
  return number ? [{ key: `save ${Number(number)}`, looseKeys: [] }] : [];
}

function planClaims(outcome: string): Claim[] {
  const { entry, from, to } = PLAN_STEP.exec(outcome.toLowerCase())?.groups ?? {};
  if (!entry) return [];
  return [{ entry, key: `plan ${entry} ${from} ${to}`, looseKeys: [`plan ${entry} ${to}`] }];
}

function claimsOf(tag: string, outcome: string): Claim[] {
  switch (tag) {
    case 'openspec-apply-change':
      return taskClaims(outcome);
    case 'openspec-propose':
    case 'openspec-archive-change':
      return [{ change: changeNamedIn(outcome), key: tag, looseKeys: [] }];
    case 'handoff-save':
      return saveClaims(outcome);
    case 'plan-mode':
      return planClaims(outcome);
    default:
      return [];
  }
}

export function statementsOf(line: string): Statement[] {
  const parsed = parseLine(withoutEscapes(line));
  if (!parsed) return [];
  const { rest = parsed.outcome, folder } = IN_PACKAGE.exec(parsed.outcome)?.groups ?? {};
  return claimsOf(parsed.tag, rest).map((claim) => ({ ...claim, line, package: folder }));
}
