// The Python helper's HANDOFF.md has no marker, so it is judged by what it lists.
import { splitLines } from '../core/text.js';
import { NEWEST_KEPT } from '../journal/condense.js';
import { closingEventOf, contextEnds } from '../journal/contexts.js';
import { type Entry, newest } from '../journal/entry.js';
import type { CondensedJournal } from '../journal/journal.js';
import { actionsOf, sortIntoLists } from '../journal/state.js';
import { FILES_TITLE, RECENT_TITLE, TITLES } from './sections.js';

const NOTICE = '> Generated from `.handoff/events/';
/** How many of each the helper lists. */
const MOST = { contexts: 12, items: 8, actions: 10, files: 12 };

// The helper writes a summary's newlines as they are, so a bullet runs on until its ending.
const ITEM_BULLET = /^- (?:`[^`\n]+` )?\[[^]*? <!-- handoff-ref: (\S+) -->$/gm;
const RECENT_BULLET = /^- `([^`\n]+)` \[[^]*? \(`[^`\n]*`\)$/gm;
const CONTEXT_BULLET = /^- `([^`\n]+)` \[/gm;
const FILE_BULLET = /^- `(.*)`$/gm;

export function isHelperRender(text: string): boolean {
  const lines = splitLines(text).filter((line) => line.trim() !== '');
  return lines[1]?.startsWith(NOTICE) ?? false;
}

/** The text before the work, the lists with references, the files, and the recent events. */
function partsOf(text: string): Record<'contexts' | 'items' | 'files' | 'recent', string> {
  const [contexts = '', ...afterContexts] = splitLines(text)
    .join('\n')
    .split(`\n## ${TITLES.work}\n`);
  const [items = '', ...afterItems] = afterContexts.join('\n').split(`\n## ${FILES_TITLE}\n`);
  const [files = '', ...recent] = afterItems.join('\n').split(`\n## ${RECENT_TITLE}\n`);
  return { contexts, items, files, recent: recent.join('\n') };
}

/** Text outside any bullet is the only sign of an edit. A context's bullet has no ending, so what follows one counts as part of it. */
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
  return !rest.flatMap(splitLines).every(isHelpers);
}

function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, value = '']) => value);
}

function agreeAsFarAsBothGo(a: readonly string[], b: readonly string[]): boolean {
  return a.slice(0, b.length).every((value, index) => value === b[index]);
}

/** What the helper would list. It knows no priorities, and a closed context hides its later events too. */
function helperLists(entries: readonly Entry[]): {
  contexts: Entry[];
  items: Entry[];
  actionRefs: string[];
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
    actionRefs: actionsOf(newest(actions, actions.length))
      .slice(0, MOST.actions)
      .map(({ ref }) => ref),
  };
}

/** Whether every list is the one that the helper would write for this journal. */
export function helperRenderMatches(
  text: string,
  { keptEntries, settings }: CondensedJournal,
): boolean {
  const parts = partsOf(text);
  const { contexts, items, actionRefs } = helperLists(keptEntries);
  const listedTimes = captured(parts.recent, RECENT_BULLET);
  // `render --limit` makes this list shorter or longer.
  const recent = newest(keptEntries, Math.min(settings.recent, listedTimes.length));
  const withFiles = newest(
    keptEntries.filter((entry) => entry.files),
    NEWEST_KEPT,
  );
  const files = [
    ...new Set(withFiles.flatMap((entry) => entry.files ?? []).map((file) => file.trim())),
  ].slice(0, MOST.files);
  const listedFiles = captured(parts.files, FILE_BULLET);
  const timesOf = (entries: Entry[]): string[] => entries.map(({ ts }) => ts);
  const whole = splitLines(text).join('\n');
  const isQuoted = ({ summary }: Entry): boolean =>
    whole.includes(splitLines(summary.trim()).join('\n'));

  return [
    captured(parts.contexts, CONTEXT_BULLET).join() === timesOf(contexts).join(),
    captured(parts.items, ITEM_BULLET).join() ===
      [...items.map(({ id }) => id), ...actionRefs].join(),
    listedFiles.length >= files.length && agreeAsFarAsBothGo(files, listedFiles),
    recent.length === Math.min(settings.recent, listedTimes.length) &&
      agreeAsFarAsBothGo(timesOf(recent), listedTimes),
    [...contexts, ...items, ...recent].every(isQuoted),
  ].every(Boolean);
}
