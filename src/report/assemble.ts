// Puts the page's data together from what the operation has read.
import { type Finding, placeOf } from '../core/findings.js';
import { withoutEscapes } from '../history/line.js';
import { targetOf } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import type { Item } from '../journal/state.js';
import { branchesOf } from './branches.js';
import {
  type Change,
  type ReportData,
  type SectionList,
  SECTIONS,
  type ReportTransition,
} from './data.js';
import { flowOf } from './flow.js';
import { itemsOf } from './items.js';
import { capped, type Limits, USUAL_LIMITS } from './limits.js';
import { listedItems, millisecondsOf, type Outline } from './outline.js';
import { alteredForms, type SafeText } from './safe-text.js';

/** Nothing here is masked yet. */
export interface Sources {
  title: string;
  version: string;
  now: Date;
  context: string;
  outline: Outline;
  /** The chosen events, whole, by id. */
  events: ReadonlyMap<string, JournalEvent>;
  archivedEvents: number;
  /** Oldest first. A line of another shape has no time. */
  history: readonly {
    time: string | null;
    tag: string | null;
    outcome: string | null;
    line: string;
  }[];
  changes: readonly Change[];
  faults: readonly Finding[];
}

/** Newest first. A line's time has no zone, so it is read as this machine's. */
function transitionsOf({ history }: Sources): (ReportTransition & { line: string })[] {
  return history
    .map(({ time, tag, outcome, line }) => ({
      time: time ? Date.parse(time.replace(' ', 'T')) : NaN,
      tag: tag ?? '',
      outcome: outcome ?? '',
      line,
    }))
    .filter(({ time }) => !Number.isNaN(time))
    .reverse();
}

function textsOfEvent(event: JournalEvent): string[] {
  const { summary, details = '', next_actions = [], files = [], tags = [], scope = [] } = event;
  return [summary, details, ...next_actions, ...files, ...tags, ...scope];
}

/** What must be scanned for secrets, besides the stored lines of the chosen events. */
export function otherTexts(sources: Sources): string[] {
  const { outline, changes, faults } = sources;
  const names = new Set([sources.title, sources.context, ...outline.contexts.keys()]);
  for (const { agent = '' } of outline.entries) names.add(agent);
  const answers = listedItems(outline, USUAL_LIMITS).flatMap((item) => item.resolvedOn ?? []);
  const history = transitionsOf(sources).slice(0, USUAL_LIMITS.recent);
  const texts = [
    ...names,
    ...answers,
    ...history.flatMap(({ line }) => [line, withoutEscapes(line)]),
    ...changes.flatMap((change) => [change.name, change.package ?? '', change.nextTask ?? '']),
    ...faults.slice(0, USUAL_LIMITS.list).flatMap(({ path, message }) => [path, message]),
  ];
  const inEvents = [...sources.events.values()].flatMap(textsOfEvent);
  return [...texts, ...[...texts, ...inEvents].flatMap(alteredForms)];
}

function sectionsOf(outline: Outline, limits: Limits, safe: SafeText): ReportData['sections'] {
  function listOf(items: readonly Item[]): SectionList {
    const times = items
      .flatMap(({ ref }) => outline.byId.get(targetOf(ref)) ?? [])
      .map(millisecondsOf);
    return {
      ...capped(items, limits.list, ({ ref }) => safe.name(ref)),
      oldest: times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined,
    };
  }
  const lists = SECTIONS.map((section) => [section, listOf(outline.sections[section])]);
  return Object.fromEntries(lists) as ReportData['sections'];
}

export function assembleData(sources: Sources, limits: Limits, safe: SafeText): ReportData {
  const { outline } = sources;
  const items = itemsOf(outline, sources.events, limits, safe);
  return {
    title: safe.name(sources.title),
    version: sources.version,
    writtenAt: sources.now.getTime(),
    context: safe.name(sources.context),
    events: {
      total: outline.entries.length,
      shown: items.filter(({ ref }) => targetOf(ref) === ref).length,
      archived: sources.archivedEvents,
    },
    items,
    sections: sectionsOf(outline, limits, safe),
    branches: branchesOf(outline, limits, safe),
    transitions: capped(transitionsOf(sources), limits.recent, ({ time, tag, outcome }) => ({
      time,
      tag: safe.name(tag),
      outcome: safe.line(withoutEscapes(outcome)),
    })),
    changes: capped(sources.changes, limits.list, (change) => ({
      name: safe.name(change.name),
      package: change.package && safe.name(change.package),
      tasks: change.tasks,
      done: change.done,
      nextTask: change.nextTask && safe.line(change.nextTask),
    })),
    flow: flowOf(outline, sources.now.getTime()),
    faults: capped(sources.faults, limits.list, (fault) => ({
      place: safe.line(placeOf(fault)),
      message: safe.line(fault.message),
      fix: safe.line(fault.fix),
    })),
  };
}
