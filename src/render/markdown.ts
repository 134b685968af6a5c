import { plural } from '../core/text.js';
import { NEWEST_KEPT } from '../journal/condense.js';
import { newest, targetOf } from '../journal/entry.js';
import type { CondensedJournal } from '../journal/journal.js';
import {
  claimsOn,
  type Item,
  itemOf,
  reduceState,
  type State,
  unfinishedItems,
} from '../journal/state.js';
import { markdownName, markdownText } from './escape.js';
import { withMarker } from './marker.js';
import {
  countByType,
  countHidden,
  FILES_TITLE,
  minuteOf,
  priorityLabel,
  RECENT_TITLE,
  type SectionName,
  sectionOf,
  TITLES,
} from './sections.js';

const MAX_FILES = 15;

function typeLabel(item: Item): string {
  const isPlainWord = /^[a-z]+(?:[_-][a-z]+)*$/.test(item.type);
  const label = isPlainWord ? `**${priorityLabel(item)}${item.type}**` : markdownName(item.type);
  return item.closed ? `${label}, closed:` : label;
}

function holders(item: Item): string {
  const names = claimsOn(item).map(
    ({ agent, context }) => `${markdownText(agent)} on ${markdownName(context)}`,
  );
  return names.length > 0 ? `, held by ${names.join(' and ')}` : '';
}

export function markdownItem(item: Item): string {
  const origin = [
    markdownName(item.context),
    item.agent && markdownText(item.agent),
    minuteOf(item),
  ];
  return `- ${typeLabel(item)} ${markdownText(item.summary)} (${origin.filter(Boolean).join(', ')})${holders(item)}`;
}

function block(title: string, lines: string[], notes: string[]): string {
  return [`## ${title}`, lines.length > 0 ? lines.join('\n') : 'None.', ...notes].join('\n\n');
}

/** The most urgent free action or todo. Among equals, what would clear the gravest blocker, and then an action. */
function nextItem({ actions, work }: State, gravest: Item | undefined): Item | undefined {
  const unblocking = actions.filter(({ ref }) => targetOf(ref) === gravest?.ref);
  const free = [...unblocking, ...actions, ...work.filter(({ type }) => type === 'todo')].filter(
    (item) => !item.claim,
  );
  return free.sort((a, b) => a.priority - b.priority)[0];
}

function overviewLine(
  label: string,
  item: Item | undefined,
  count: string,
  otherwise: string,
): string {
  const text = item
    ? `${priorityLabel(item)}${markdownText(item.summary)} (${count} below)`
    : otherwise;
  return `- **${label}:** ${text}`;
}

/** What a newcomer needs first. */
function overview(state: State): string {
  const { blockers, actions, work } = state;
  const mostUrgent = blockers.filter(({ priority }) => priority === blockers[0]?.priority);
  const gravest = mostUrgent.find(({ type }) => type === 'blocker') ?? blockers[0];
  const todos = work.filter(({ type }) => type === 'todo');
  const toDo = [
    actions.length > 0 && plural(actions.length, 'action'),
    todos.length > 0 && plural(todos.length, 'todo'),
  ];
  const underWay = [
    ...unfinishedItems(state).filter((item) => item.claim),
    ...work.filter(({ type, claim }) => type !== 'todo' && !claim),
  ];
  const hidden = countHidden(state);
  const nothing = hidden ? 'nothing on an open branch' : 'nothing';
  const toDoCount = toDo.filter(Boolean).join(', ');
  const nothingFree = toDoCount ? `all is held (${toDoCount} below)` : nothing;
  const lines = [
    overviewLine('Blocked', gravest, countByType(blockers), nothing),
    overviewLine('Next', nextItem(state, gravest), toDoCount, nothingFree),
    overviewLine('Under way', underWay[0], plural(underWay.length, 'item'), nothing),
  ];
  if (hidden) lines.push(`- **Left on closed branches:** ${hidden}`);
  return lines.join('\n');
}

function sectionBlock(name: SectionName, state: State, journal: CondensedJournal): string {
  const { items, notes } = sectionOf(name, state, journal);
  const withReference = (item: Item): string =>
    `${markdownItem(item)} <!-- handoff-ref: ${item.ref} -->`;
  return block(TITLES[name], items.map(name === 'contexts' ? markdownItem : withReference), notes);
}

function filesBlock({ keptEntries }: CondensedJournal): string {
  const naming = newest(
    keptEntries.filter((entry) => entry.files),
    NEWEST_KEPT,
  );
  const files = [...new Set(naming.flatMap((entry) => entry.files ?? []))];
  const more = files.length > MAX_FILES ? `${files.length - MAX_FILES} more. ` : '';
  const source = `These come from the newest ${NEWEST_KEPT} events that name files. \`git handoff search --file PATH\` has all about one.`;
  const lines = files.slice(0, MAX_FILES).map((file) => `- ${markdownName(file)}`);
  return block(FILES_TITLE, lines, files.length > 0 ? [more + source] : []);
}

function recentBlock({ keptEntries, events }: CondensedJournal, limit: number): string {
  const recent = newest(
    keptEntries.filter((entry) => !entry.routine),
    limit,
  );
  const more = events - recent.length;
  const notes =
    more > 0 ? [`${more} more: \`git handoff tail --limit ${events}\` prints them all.`] : [];
  return block(RECENT_TITLE, recent.map(itemOf).map(markdownItem), notes);
}

/** HANDOFF.md: a pure function of the set of events and `.handoff/config.json`. */
export function handoffMarkdown(
  journal: CondensedJournal,
  limit: number = journal.settings.recent,
): string {
  const state = reduceState(journal.keptEntries);
  const { trunk } = journal.settings;
  const paragraphs = [
    'Generated from the journal in `.handoff/events/`: do not edit, record changes with `git handoff add`. `git handoff brief` also sees unmerged branches. Times are UTC.',
  ];
  if (trunk)
    paragraphs.push(
      `This file is updated on ${markdownName(trunk)} only. On another branch, \`git handoff status\` has that branch's own state.`,
    );
  const sections = (Object.keys(TITLES) as SectionName[]).map((name) =>
    sectionBlock(name, state, journal),
  );
  const blocks = [
    ...paragraphs,
    overview(state),
    ...sections,
    filesBlock(journal),
    recentBlock(journal, limit),
  ];
  return withMarker(journal.fingerprint, blocks.join('\n\n'));
}
