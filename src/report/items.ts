// Turns events and next actions into the page's items.
import { isHiddenIn } from '../journal/contexts.js';
import { type Entry, targetOf } from '../journal/entry.js';
import { DEFAULT_PRIORITY, type JournalEvent } from '../journal/event.js';
import { claimsOn, finishes, canBeHidden, type Item } from '../journal/state.js';
import { parseMilliseconds } from '../journal/timestamp.js';
import { type Holder, type ReportItem, SECTIONS } from './data.js';
import { type Limits, LONGEST, MOST_ANSWERS, MOST_IN_AN_EVENT } from './limits.js';
import { chosenEntries, millisecondsOf, type Outline } from './outline.js';
import type { SafeText } from './safe-text.js';

/** Undefined for an empty list, which then takes no room. */
function firstFew<T, Shown>(
  list: readonly T[] = [],
  show: (each: T) => Shown,
): Shown[] | undefined {
  return list.length > 0 ? list.slice(0, MOST_IN_AN_EVENT).map(show) : undefined;
}

function labelsOf({ tags = [], scope = [] }: JournalEvent): string[] {
  return [...new Set([...tags, ...scope])];
}

function isCut(event: JournalEvent, limits: Limits): boolean {
  const lines = [event.summary, ...(event.next_actions ?? [])];
  const lists = [
    event.files,
    event.next_actions,
    event.resolves,
    event.supersedes,
    labelsOf(event),
  ];
  return (
    (event.details?.length ?? 0) > limits.details ||
    lines.some(({ length }) => length > LONGEST.summary) ||
    lists.some((list = []) => list.length > MOST_IN_AN_EVENT)
  );
}

function stateOf(entry: Entry, { closers, contexts }: Outline): ReportItem['state'] {
  if (!entry.open || closers.has(entry.id)) return 'closed';
  return canBeHidden(entry) && isHiddenIn(contexts, entry) ? 'hidden' : 'open';
}

/** What an event and its next actions have in common. */
function originOf(
  entry: Entry,
  safe: SafeText,
): Pick<ReportItem, 'context' | 'agent' | 'time' | 'priority'> {
  return {
    context: safe.name(entry.context),
    agent: entry.agent && safe.name(entry.agent),
    time: millisecondsOf(entry),
    priority: entry.priority ?? DEFAULT_PRIORITY,
  };
}

function eventItem(
  entry: Entry,
  event: JournalEvent,
  outline: Outline,
  limits: Limits,
  safe: SafeText,
): ReportItem {
  const closer = outline.closers.get(entry.id);
  return {
    ref: safe.name(entry.id),
    type: safe.name(entry.type),
    state: stateOf(entry, outline),
    summary: safe.line(event.summary),
    details: event.details ? safe.lines(event.details, limits.details) : undefined,
    isCut: isCut(event, limits) || undefined,
    ...originOf(entry, safe),
    files: firstFew(event.files, (file) => safe.line(file, LONGEST.path)),
    labels: firstFew(labelsOf(event), (label) => safe.name(label)),
    nextActions: firstFew(event.next_actions, (action) => safe.line(action)),
    closes: firstFew(entry.refs, (ref) => safe.name(ref)),
    closedBy: closer && safe.name(closer.id),
  };
}

function actionItem({ ref, summary }: Item, entry: Entry, safe: SafeText): ReportItem {
  return {
    ref: safe.name(ref),
    type: 'action',
    state: 'open',
    summary: safe.line(summary),
    isCut: summary.length > LONGEST.summary || undefined,
    ...originOf(entry, safe),
  };
}

function holdersOf(item: Item, safe: SafeText): Holder[] | undefined {
  return firstFew(claimsOn(item), ({ agent, context, ts, old }) => ({
    agent: safe.name(agent),
    context: safe.name(context),
    time: Math.floor(parseMilliseconds(ts)),
    old,
  }));
}

function answersOf({ resolutions }: Item, safe: SafeText): ReportItem['answers'] {
  const answers = resolutions?.filter(finishes).slice(0, MOST_ANSWERS) ?? [];
  if (answers.length === 0) return undefined;
  return answers.map(({ id, branches }) => ({
    ref: safe.name(id),
    branches: firstFew(branches, (branch) => safe.name(branch)) ?? [],
  }));
}

/** Newest first. `events` are the whole events by id; one that could not be read again is left out. */
export function itemsOf(
  outline: Outline,
  events: ReadonlyMap<string, JournalEvent>,
  limits: Limits,
  safe: SafeText,
): ReportItem[] {
  const items = new Map<string, ReportItem>();
  for (const entry of chosenEntries(outline, limits)) {
    const event = events.get(entry.id);
    if (event) items.set(entry.id, eventItem(entry, event, outline, limits, safe));
  }

  // The sections are the lists of `status --all`, so they have the last word on what is open.
  for (const section of SECTIONS.filter((each) => each !== 'pastDecisions')) {
    for (const listed of outline.sections[section].slice(0, limits.list)) {
      const entry = outline.byId.get(targetOf(listed.ref));
      if (!entry || !events.has(entry.id)) continue;
      items.set(listed.ref, {
        ...(items.get(listed.ref) ?? actionItem(listed, entry, safe)),
        state: section === 'hidden' ? 'hidden' : 'open',
        holders: holdersOf(listed, safe),
        answers: answersOf(listed, safe),
      });
    }
  }
  return [...items.values()].sort((a, b) => b.time - a.time);
}
