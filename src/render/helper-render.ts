// The Python helper's HANDOFF.md has no marker, so it is judged by what it lists.
import { splitLines } from '../core/text.js';
import { NEWEST_KEPT } from '../journal/condense.js';
import { closingEventOf, contextEnds } from '../journal/contexts.js';
import { type Entry, newest } from '../journal/entry.js';
import type { CondensedJournal } from '../journal/journal.js';
import { actionsOf, type Item, sortIntoLists } from '../journal/state.js';
import { FILES_TITLE, RECENT_TITLE, TITLES } from './sections.js';

const NOTICE = '> Generated from `.handoff/events/';
/** How many of each the helper lists. */
const MOST = { contexts: 12, items: 8, actions: 10, files: 12 };

// The helper writes a summary's newlines as they are, so a bullet runs on until its ending.
const ITEM_BULLET = /^- (?:`[^`\n]+` )?\[[^]*? <!-- handoff-ref: (\S+) -->$/gm;
const RECENT_BULLET = /^- `([^`\n]+)` \[[^]*? \(`\.handoff[^\n]*`\)$/gm;
const CONTEXT_BULLET = /^- `(\d{4}-?\d\d[^`\n]+)` \[/gm;
const FILE_BULLET = /^- `([^]*?)`$/gm;

export function isHelperRender(text: string): boolean {
  const lines = splitLines(text).filter((line) => line.trim() !== '');
  return lines[1]?.startsWith(NOTICE) ?? false;
}

function withLf(text: string): string {
  return splitLines(text).join('\n');
}

/** The text before a section and the text after its title. A line of a summary may look like a title, but has no bullets below it. */
function splitAt(text: string, title: string): [string, string] {
  const [before = '', ...after] = text.split(new RegExp(`\\n## ${title}\\n+(?=- |$)`));
  return [before, after.join('\n')];
}

/** The text before the work, the lists with references, the files, and the recent events. */
function partsOf(text: string): Record<'contexts' | 'items' | 'files' | 'recent', string> {
  const [contexts, afterContexts] = splitAt(withLf(text), TITLES.work);
  const [items, afterItems] = splitAt(afterContexts, FILES_TITLE);
  const [files, recent] = splitAt(afterItems, RECENT_TITLE);
  return { contexts, items, files, recent };
}

/** A context's bullet has no ending. But where its event is among the recent ones too, that shows how far it goes. */
function hasTextAfterContext(contexts: string, recent: string): boolean {
  return contexts
    .split(/^(?=- `\d{4}-?\d\d[^`\n]+` \[)/m)
    .slice(1)
    .some((bullet) => {
      const [time = ''] = captured(bullet, CONTEXT_BULLET);
      const furtherLines = splitLines(bullet).slice(1);
      return (
        recent.includes(`\`${time}\``) && furtherLines.some((line) => !recent.includes(line.trim()))
      );
    });
}

/** Text outside any bullet is the only sign of an edit. */
export function helperRenderLooksEdited(text: string): boolean {
  const { contexts, items, files, recent } = partsOf(text);
  const [beforeFirstContext = ''] = contexts.split(CONTEXT_BULLET);
  const rest = [
    beforeFirstContext,
    items.replace(ITEM_BULLET, ''),
    files.replace(FILE_BULLET, ''),
    recent.replace(RECENT_BULLET, ''),
  ];
  const headings = ['# Handoff', ...Object.values(TITLES).map((title) => `## ${title}`)];
  const isHelpers = (line: string): boolean =>
    line.trim() === '' ||
    headings.includes(line) ||
    line.startsWith(NOTICE) ||
    /^- No(?:ne)? .*\.$/.test(line);
  return !rest.flatMap(splitLines).every(isHelpers) || hasTextAfterContext(contexts, recent);
}

function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, value = '']) => value);
}

function startsWith(list: readonly string[], start: readonly string[]): boolean {
  return start.every((value, index) => value === list[index]);
}

/** What the helper would list. It knows no priorities, and a closed context hides its later events too. */
function helperLists(entries: readonly Entry[]): {
  contexts: Entry[];
  items: Entry[];
  actions: Item[];
} {
  const contexts = contextEnds(entries);
  const isHidden = (entry: Entry): boolean => closingEventOf(contexts, entry.context) !== undefined;
  const { work, decisions, blockers, validations, actions } = sortIntoLists(entries, isHidden);
  const latest = [...contexts.values()]
    .map((ends) => ends.latest)
    .filter((entry) => !isHidden(entry));
  return {
    contexts: newest(latest, MOST.contexts),
    items: [work, decisions, blockers, validations].flatMap((list) => newest(list, MOST.items)),
    actions: actionsOf(newest(actions, actions.length)).slice(0, MOST.actions),
  };
}

function isSameList(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && startsWith(a, b);
}

function timesOf(entries: readonly Entry[]): string[] {
  return entries.map(({ ts }) => ts);
}

/** A condensed journal has only the newest events that name files, and the helper may list older ones after theirs. */
function filesMatch(listed: readonly string[], entries: readonly Entry[]): boolean {
  const naming = newest(
    entries.filter((entry) => entry.files),
    NEWEST_KEPT,
  );
  const names = naming.flatMap((entry) => entry.files ?? []).map((file) => withLf(file.trim()));
  const files = [...new Set(names)].slice(0, MOST.files);
  return naming.length < NEWEST_KEPT ? isSameList(listed, files) : startsWith(listed, files);
}

/** Whether every list is the one that the helper would write for this journal. */
export function helperRenderMatches(
  text: string,
  { keptEntries, settings }: CondensedJournal,
): boolean {
  const parts = partsOf(text);
  const { contexts, items, actions } = helperLists(keptEntries);
  const refs = [...items.map(({ id }) => id), ...actions.map(({ ref }) => ref)];
  // `render --limit` makes this list shorter or longer.
  const listedTimes = captured(parts.recent, RECENT_BULLET).slice(0, settings.recent);
  const recent = newest(keptEntries, listedTimes.length);
  const whole = withLf(text);
  const isQuoted = ({ summary }: Entry | Item): boolean => whole.includes(withLf(summary.trim()));
  return (
    isSameList(captured(parts.contexts, CONTEXT_BULLET), timesOf(contexts)) &&
    isSameList(captured(parts.items, ITEM_BULLET), refs) &&
    filesMatch(captured(parts.files, FILE_BULLET), keptEntries) &&
    isSameList(listedTimes, timesOf(recent)) &&
    [...contexts, ...items, ...actions, ...recent].every(isQuoted)
  );
}
