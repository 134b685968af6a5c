// The results of the reading operations as plain text, the same for a terminal and for an agent.
import { folded } from '../core/folding.js';
import { oneLine, plural, shorten, splitLines } from '../core/text.js';
import { shortRef } from '../journal/entry.js';
import { searchWords } from '../journal/matching.js';
import type { Item } from '../journal/state.js';
import { ageOf, describeItem, describeOrigin, remarksOn } from '../render/plain-text.js';
import { minuteOf } from '../render/sections.js';
import type { FoundItem, SearchResult } from './search.js';
import type { ShownEvent } from './show.js';

const EXCERPT_LENGTH = 200;
const WORDS_BEFORE_MATCH = 6;
const SHOWN_APART = [
  'v',
  'id',
  'ts',
  'type',
  'summary',
  'details',
  'agent',
  'git',
  'next_actions',
  'resolves',
  'supersedes',
];

function itemLines(item: Item, now: Date): string[] {
  return [
    `${describeItem(item)}  ${describeOrigin(item, now)}`,
    ...remarksOn(item, now).map((remark) => `  ${remark}`),
  ];
}

function paragraph(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`.trimEnd())] : [];
}

function valueText(value: unknown): string {
  const isListOfText = Array.isArray(value) && value.every((each) => typeof each === 'string');
  if (isListOfText) return value.join(', ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Each line keeps its indent, for code and lists. */
function detailLines(details: string): string[] {
  return splitLines(details).map((line) => (/^[ \t]*/.exec(line)?.[0] ?? '') + oneLine(line));
}

function actionLine({ ref, text, open, closedBy }: ShownEvent['actions'][number]): string {
  const closers = closedBy.length > 0 ? `, closed by ${closedBy.map(shortRef).join(', ')}` : '';
  return `[${open ? ' ' : 'x'}] ${oneLine(text)}  ${shortRef(ref)}${closers}`;
}

export function showText(
  { event, path, state, closers, closes, actions, item, branches }: ShownEvent,
  now: Date,
): string[] {
  const { name, model, session } = event.agent ?? {};
  const { branch, worktree, commit } = event.git ?? {};
  const named = [...(event.resolves ?? []), ...(event.supersedes ?? [])].map((ref) => ref.trim());
  const notFound = named.filter((ref) => !closes.some((each) => each.ref === ref));
  const fields = {
    id: event.id,
    state: state === 'hidden' ? 'hidden: unfinished, but its context is closed' : state,
    recorded: `${minuteOf(event)} UTC, ${ageOf(event.ts, now)}`,
    by: [name, model, session && `session ${session}`].filter(Boolean).join(', '),
    on: [branch ?? worktree, commit && `commit ${commit.slice(0, 12)}`].filter(Boolean).join(', '),
    'only on': branches,
    ...Object.fromEntries(Object.entries(event).filter(([field]) => !SHOWN_APART.includes(field))),
    'stored in': path,
  };
  const present = Object.entries(fields).filter(([, value]) => value !== undefined && value !== '');
  return [
    oneLine(`${event.type}: ${event.summary}`),
    ...present.map(
      ([label, value]) => `  ${oneLine(label).padEnd(10)} ${oneLine(valueText(value))}`,
    ),
    ...(item ? remarksOn(item, now).map((remark) => `  ${remark}`) : []),
    ...paragraph('Details', event.details ? detailLines(event.details) : []),
    ...paragraph('Next actions', actions.map(actionLine)),
    ...paragraph('Closes', [
      ...closes.flatMap((each) => itemLines(each, now)),
      ...notFound.map((ref) => `${oneLine(ref)}, which is not in this checkout`),
    ]),
    ...paragraph(
      'Closed by',
      closers.flatMap((each) => itemLines(each, now)),
    ),
  ];
}

/** The part of the details, or the next action, around the first word that was looked for. Else the start of the details. */
function excerptOf({ details, nextActions = [] }: FoundItem, words: readonly string[]): string {
  const hasWord = (text: string): boolean => words.some((word) => folded(text).includes(word));
  const texts = [details ?? '', ...nextActions.map((action) => `next: ${action}`)];
  // Splitting after some marks too finds the place in scripts that are written without spaces.
  const pieces = oneLine(texts.find(hasWord) ?? details ?? '').split(/(?<=[ \u3001\u3002])/);
  const start = Math.max(pieces.findIndex(hasWord) - WORDS_BEFORE_MATCH, 0);
  return shorten((start > 0 ? '…' : '') + pieces.slice(start).join(''), EXCERPT_LENGTH);
}

export function searchText(
  { items, total }: SearchResult,
  given: readonly string[],
  now: Date,
): string[] {
  if (total === 0) return ['nothing matches (other branches are searched only with --all)'];
  const words = searchWords(given);
  const lines = items.flatMap((item) => {
    const label = item.archived ? `${item.state}, archived` : item.state;
    const excerpt = excerptOf(item, words);
    return [
      `${label.padEnd(6)} ${describeItem(item)}  ${describeOrigin(item, now)}`,
      ...(excerpt ? [`         ${excerpt}`] : []),
    ];
  });
  if (total > items.length)
    lines.push(
      `${plural(total - items.length, 'more event')}: narrow the search, or pass --limit ${total}`,
    );
  return lines;
}

export function claimText(item: Item, isRelease: boolean | undefined, now: Date): string[] {
  const [first, ...remarks] = itemLines(item, now);
  return [`${isRelease ? 'released' : 'claimed'} ${first}`, ...remarks];
}
