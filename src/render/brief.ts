// The briefing for someone who starts cold: what to do first, then why, and nothing that can wait.
import { describeFinding, type Finding } from '../core/findings.js';
import { oneLine, plural, shorten } from '../core/text.js';
import { shortRef, targetOf } from '../journal/entry.js';
import { type Item, type State, unfinishedItems } from '../journal/state.js';
import { fitSections, type TextSection } from './fit.js';
import { ageOf, describeItem, describeOrigin, nameText, remarksOn } from './plain-text.js';
import { claimsOn, countByType, hiddenNote } from './sections.js';

export const MAX_BRIEF_BYTES = 6000;
const SUMMARY_LENGTH = 160;
const SESSION_DETAILS_LENGTH = 700;
const REASON_LENGTH = 220;
/** The most entries of each section, however much room is left. */
export const MOST = {
  blockers: 8,
  answers: 5,
  held: 6,
  free: 6,
  decisions: 8,
  changes: 5,
  faults: 3,
};

export interface BriefFacts {
  state: State;
  context: string;
  /** The contexts whose work is up for grabs from here: this one and the default branch. */
  nearContexts: string[];
  /** The last `session_end` or `handoff` on this branch or, if it has none, on the default branch. */
  lastSession: Item | undefined;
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
  now: Date;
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
  seeRest = 'git handoff status --all',
): TextSection {
  return {
    title,
    entries: items.slice(0, most).map(describe),
    total: items.length,
    seeRest: `\`${seeRest}\``,
  };
}

function isFree({ claim, resolvedOn }: Item): boolean {
  return !claim && !resolvedOn;
}

/** By priority. Among equals, what concerns this branch comes before other branches' business, which is often stale. */
function nearFirst(items: readonly Item[], { nearContexts }: BriefFacts): Item[] {
  const distance = ({ context }: Item): number =>
    nearContexts.includes(context) ? nearContexts.indexOf(context) : nearContexts.length;
  return items.toSorted((a, b) => a.priority - b.priority || distance(a) - distance(b));
}

function actionsOfLastSession({ state, lastSession }: BriefFacts): Item[] {
  return state.actions.filter(({ ref }) => targetOf(ref) === lastSession?.ref);
}

function freeWork(facts: BriefFacts): Item[] {
  const { actions, work } = facts.state;
  const shownAbove = new Set(actionsOfLastSession(facts));
  // In the order in which `claim` hands todos out.
  const todos = work.filter(({ type }) => type === 'todo').reverse();
  return nearFirst(
    [...todos, ...actions.filter((item) => !shownAbove.has(item))].filter(isFree),
    facts,
  );
}

/** What is held here; else the most urgent of where the last session left off, the blockers here and the free work. */
function firstStep(facts: BriefFacts): string | undefined {
  const { state, context, lastSession } = facts;
  const held = unfinishedItems(state).find((item) =>
    claimsOn(item).some((claim) => claim.context === context),
  );
  if (held) return `Start with what is held on this branch:\n${entryOf(held, facts)}`;
  const leftOff = lastSession?.context === context ? actionsOfLastSession(facts) : [];
  const blocking = state.blockers.filter(
    (item) => item.type === 'blocker' && (item.context === context || item.priority === 0),
  );
  const [first] = [...leftOff, ...blocking, ...freeWork(facts)]
    .filter(isFree)
    .sort((a, b) => a.priority - b.priority);
  return (
    first &&
    `Start with (\`git handoff claim ${shortRef(first.ref)}\` takes it):\n${entryOf(first, facts)}`
  );
}

function lastSessionSection(facts: BriefFacts): TextSection {
  const { lastSession: end, context, now } = facts;
  if (!end) return { title: '', entries: [], total: 0, seeRest: '' };
  const where = end.context === context ? 'this branch' : nameText(end.context);
  const actions = actionsOfLastSession(facts).map(
    (action) =>
      `- next: ${shorten(oneLine(action.summary), SUMMARY_LENGTH)}  ${shortRef(action.ref)}`,
  );
  const entries = [
    shorten(oneLine(end.summary), 2 * SUMMARY_LENGTH),
    ...reasonFor(end.ref, facts, SESSION_DETAILS_LENGTH),
  ].map((text) => `- ${text}`);
  const title = `The last session on ${where} (${nameText(end.agent ?? 'unknown')}, ${ageOf(end.ts, now)})`;
  return {
    title,
    entries: [...entries, ...actions.slice(0, MOST.free)],
    total: entries.length + actions.length,
    seeRest: `\`git handoff show ${shortRef(end.ref)}\``,
  };
}

/** The items that another branch has answered or finished, ours first. */
export function answeredItems(state: State): Item[] {
  const items = [...unfinishedItems(state), ...state.decisions];
  return items.filter(({ type, resolvedOn }) => resolvedOn && type !== 'session_start');
}

function changeLine({
  name,
  package: folder,
  tasks,
  done,
  nextTask,
}: BriefFacts['changes'][number]): string {
  const next = nextTask ? `; next: ${shorten(oneLine(nextTask), 100)}` : '';
  return `- ${nameText(name)}${folder ? ` in ${nameText(folder)}` : ''}: ${done} of ${plural(tasks, 'task')} done${next}`;
}

function sectionsOf(facts: BriefFacts): TextSection[] {
  const { state, context, faults, changes, decisions, decisionsAbout } = facts;
  const plain = (item: Item): string => entryOf(item, facts);
  const withAnswer = (item: Item): string =>
    entryOf(item, facts, reasonFor(item.resolutions?.[0]?.id ?? '', facts));
  const withReason = (item: Item): string => entryOf(item, facts, reasonFor(item.ref, facts));
  const blockers = state.blockers.filter(({ resolvedOn }) => !resolvedOn);
  const here = blockers.filter((item) => item.context === context);
  const elsewhere = blockers.filter((item) => item.context !== context);
  const sessions = state.work.filter(
    ({ type, resolvedOn }) => type === 'session_start' && !resolvedOn,
  );
  const held = [
    ...unfinishedItems(state).filter(({ claim }) => claim),
    ...sessions.filter(({ claim }) => !claim),
  ];
  const unfinishedFirst = changes.toSorted(
    (a, b) => Number(a.done === a.tasks) - Number(b.done === b.tasks),
  );
  return [
    {
      title: 'The journal has faults, so this may be incomplete and nothing can be added',
      entries: faults
        .slice(0, MOST.faults)
        .map((fault) => `- ${shorten(oneLine(describeFinding(fault)), 300)}`),
      total: faults.length,
      seeRest: '`git handoff validate`',
    },
    listSection(
      'Answered or finished on another branch',
      nearFirst(answeredItems(state), facts),
      MOST.answers,
      withAnswer,
    ),
    listSection('Blockers and questions on this branch', here, MOST.blockers, plain),
    lastSessionSection(facts),
    listSection('Blockers and questions elsewhere', elsewhere, MOST.blockers, plain),
    listSection('Who is on what', held, MOST.held, plain),
    listSection('Free to take', freeWork(facts), MOST.free, plain),
    listSection(
      decisionsAbout ? `Decisions about ${decisionsAbout}` : 'Newest decisions',
      decisions,
      decisionsAbout ? MOST.decisions : 3,
      withReason,
      'git handoff search --type decision --open',
    ),
    {
      title: 'OpenSpec changes',
      entries: unfinishedFirst.slice(0, MOST.changes).map(changeLine),
      total: changes.length,
      seeRest: 'in openspec/changes/',
    },
  ];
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
  const opening = ['# Handoff brief', headline, firstStep(facts)].filter(Boolean).join('\n\n');
  const howToGoOn =
    '`git handoff show <ref>` prints an item whole, and `git handoff search --file <path>` what is known about a file.';
  const closing = [hiddenNote(state, 'status --all'), howToGoOn].filter(Boolean).join('\n');
  return fitSections(opening, sectionsOf(facts), closing, maxBytes);
}
