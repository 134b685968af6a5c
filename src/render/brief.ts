// The briefing for someone who starts cold: what to do first, then why, and nothing that can wait.
import { describeFinding, type Finding } from '../core/findings.js';
import { oneLine, plural, shorten, withProgramName } from '../core/text.js';
import { shortRef } from '../journal/entry.js';
import { finishes, type Item } from '../journal/state.js';
import { type Choices, isHere, type Standpoint } from './brief-choices.js';
import { fitSections, type TextSection } from './fit.js';
import { ageOf, describeItem, describeOrigin, nameText, remarksOn } from './plain-text.js';
import { countByType, hiddenNote } from './sections.js';

export const MAX_BRIEF_BYTES = 6000;
const SUMMARY_LENGTH = 160;
const SESSION_DETAILS_LENGTH = 700;
const REASON_LENGTH = 220;
/** The most entries of each section, however much room is left. */
const MOST = {
  blockers: 12,
  answers: 8,
  held: 10,
  free: 6,
  decisionsAboutFiles: 15,
  newestDecisions: 3,
  changes: 5,
  faults: 3,
};

export interface BriefFacts extends Standpoint, Choices {
  decisions: Item[];
  /** What the decisions were chosen by, such as "the files that this branch changes". Undefined for the newest ones. */
  decisionsAbout: string | undefined;
  /** The details of some events, by id. */
  details: ReadonlyMap<string, string | undefined>;
  changes: {
    name: string;
    package?: string | undefined;
    tasks: number;
    done: number;
    nextTask?: string | undefined;
  }[];
  faults: Finding[];
  /** How the reader runs this program, such as `git handoff`. */
  program: string;
}

/** The ids of the events whose details the brief may quote. */
export function idsWithDetails(
  facts: Choices & Pick<BriefFacts, 'lastSession' | 'decisions'>,
): string[] {
  const items = [
    facts.lastSession,
    facts.first,
    ...facts.blockersHere.slice(0, MOST.blockers),
    ...facts.decisions.slice(0, MOST.decisionsAboutFiles),
  ];
  const answers = facts.answered
    .slice(0, MOST.answers)
    .map((item) => item.resolutions?.find(finishes)?.id);
  return [...items.map((item) => item?.ref), ...answers].flatMap((id) => id ?? []);
}

function command({ program }: BriefFacts, args: string): string {
  return `\`${program} ${args}\``;
}

function entryOf(item: Item, { now }: BriefFacts, more: readonly string[] = []): string {
  const lines = [
    `- ${describeItem(item, SUMMARY_LENGTH)}  ${describeOrigin(item, now)}`,
    ...remarksOn(item, now).slice(0, 2),
    ...more,
  ];
  return lines.join('\n  ');
}

function reasonFor(id: string, { details }: BriefFacts, length = REASON_LENGTH): string[] {
  const text = details.get(id);
  return text ? [shorten(oneLine(text), length)] : [];
}

function listSection(
  title: string,
  items: readonly Item[],
  most: number,
  describe: (item: Item) => string,
  seeRest: string,
): TextSection {
  return { title, entries: items.slice(0, most).map(describe), total: items.length, seeRest };
}

/** On a shared branch the claim may be someone else's, so a free item is offered too. */
function whatToStartWith(facts: BriefFacts): string[] {
  const paragraphs: string[] = [];
  const { held, first } = facts;
  if (held) {
    const summary = shorten(oneLine(held.summary), SUMMARY_LENGTH);
    const holder = nameText(held.claim?.agent ?? '');
    paragraphs.push(`If you are ${holder}, go on with: ${summary}  ${shortRef(held.ref)}`);
  }
  if (first) {
    const howToTake = command(facts, `claim ${shortRef(first.ref)}`);
    const entry = entryOf(first, facts, reasonFor(first.ref, facts));
    paragraphs.push(
      `${held ? 'Otherwise start' : 'Start'} with (${howToTake} takes it):\n${entry}`,
    );
  }
  return paragraphs;
}

function faultsSection(facts: BriefFacts): TextSection {
  const lines = facts.faults
    .slice(0, MOST.faults)
    .map((fault) => withProgramName(oneLine(describeFinding(fault)), facts.program));
  return {
    title: 'The journal has faults, so this may be incomplete and nothing can be added',
    entries: lines.map((line) => `- ${shorten(line, 300)}`),
    total: facts.faults.length,
    seeRest: command(facts, 'validate'),
  };
}

function lastSessionSection(end: Item, facts: BriefFacts): TextSection {
  const { now } = facts;
  const where = isHere(end, facts) ? 'this branch' : nameText(end.context);
  const account = [
    shorten(oneLine(end.summary), 2 * SUMMARY_LENGTH),
    ...reasonFor(end.ref, facts, SESSION_DETAILS_LENGTH),
  ];
  const actions = facts.leftOff.map((action) => {
    const line = `next: ${shorten(oneLine(action.summary), SUMMARY_LENGTH)}  ${shortRef(action.ref)}`;
    return [line, ...remarksOn(action, now).slice(0, 1)].join('\n  ');
  });
  return {
    title: `The last session on ${where} (${nameText(end.agent ?? 'unknown')}, ${ageOf(end.ts, now)})`,
    entries: [...account, ...actions.slice(0, MOST.free)].map((text) => `- ${text}`),
    total: account.length + actions.length,
    seeRest: command(facts, `show ${shortRef(end.ref)}`),
  };
}

function changeLine(change: BriefFacts['changes'][number]): string {
  const { name, tasks, done, nextTask } = change;
  const place = change.package ? ` in ${nameText(change.package)}` : '';
  const next = nextTask ? `; next: ${shorten(oneLine(nextTask), 100)}` : '';
  return `- ${nameText(name)}${place}: ${done} of ${plural(tasks, 'task')} done${next}`;
}

function changesSection({ changes }: BriefFacts): TextSection {
  const unfinishedFirst = changes.toSorted(
    (a, b) => Number(a.done === a.tasks) - Number(b.done === b.tasks),
  );
  return {
    title: 'OpenSpec changes',
    entries: unfinishedFirst.slice(0, MOST.changes).map(changeLine),
    total: changes.length,
    seeRest: 'in openspec/changes/',
  };
}

function sectionsOf(facts: BriefFacts): TextSection[] {
  const { lastSession, first, answered, free, decisions, decisionsAbout } = facts;
  const plain = (item: Item): string => entryOf(item, facts);
  const withAnswer = (item: Item): string =>
    entryOf(item, facts, reasonFor(item.resolutions?.find(finishes)?.id ?? '', facts));
  const withReason = (item: Item): string =>
    item === first ? plain(item) : entryOf(item, facts, reasonFor(item.ref, facts));
  const { blockersHere: here, blockersElsewhere: elsewhere } = facts;
  const status = command(facts, 'status --all');
  return [
    faultsSection(facts),
    listSection(
      'Answered or finished on another branch',
      answered,
      MOST.answers,
      withAnswer,
      status,
    ),
    listSection('Blockers and questions on this branch', here, MOST.blockers, withReason, status),
    ...(lastSession ? [lastSessionSection(lastSession, facts)] : []),
    listSection('Blockers and questions elsewhere', elsewhere, MOST.blockers, plain, status),
    listSection('Who is on what', facts.underWay, MOST.held, plain, status),
    listSection('Also free to take', free, MOST.free, plain, status),
    listSection(
      decisionsAbout ? `Decisions about ${decisionsAbout}` : 'Newest decisions',
      decisions,
      decisionsAbout ? MOST.decisionsAboutFiles : MOST.newestDecisions,
      withReason,
      command(facts, 'search --type decision --open --all'),
    ),
    changesSection(facts),
  ];
}

/** What has no section at all, and how to read on. */
function closingLines(facts: BriefFacts): string[] {
  const { state, decisions, longLeft, program } = facts;
  const otherDecisions = state.decisions.length - decisions.length;
  const leftOut = [
    otherDecisions > 0 && plural(otherDecisions, 'other decision'),
    longLeft > 0 && `${longLeft} of other branches' sessions and plans, over a week old`,
  ].filter(Boolean);
  const lines = [
    leftOut.length > 0 && `Left out: ${leftOut.join('; ')}. \`git handoff status --all\` has them.`,
    hiddenNote(state, 'status --all'),
    '`git handoff show <ref>` prints an item whole, and `git handoff search --file <path>` what is known about a file.',
  ];
  return lines.flatMap((line) => (line ? withProgramName(line, program) : []));
}

export function briefText(facts: BriefFacts, maxBytes = MAX_BRIEF_BYTES): string {
  const { state, context } = facts;
  const todos = state.work.filter(({ type }) => type === 'todo');
  const counts = [
    countByType(state.blockers),
    plural(todos.length, 'todo'),
    plural(state.actions.length, 'next action'),
  ];
  const headline = `You are on ${nameText(context)}. Open on all branches: ${counts.join(', ')}.`;
  const opening = ['# Handoff brief', headline, ...whatToStartWith(facts)].join('\n\n');
  return fitSections(opening, sectionsOf(facts), closingLines(facts).join('\n'), maxBytes);
}
