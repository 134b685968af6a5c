import { countBy } from '../core/collections.js';
import { compareText, plural } from '../core/text.js';
import { NEWEST_KEPT } from '../journal/condense.js';
import { DEFAULT_PRIORITY } from '../journal/event.js';
import type { CondensedJournal } from '../journal/journal.js';
import type { Item, ListName, State } from '../journal/state.js';
import { formatInstant, instantOf } from '../journal/timestamp.js';

export type SectionName = ListName | 'contexts';

export const TITLES: Record<SectionName, string> = {
  contexts: 'Latest state by active branch / worktree',
  work: 'Active work',
  decisions: 'Decisions',
  blockers: 'Blockers / risks',
  validations: 'Validation status',
  actions: 'Next actions',
};
export const FILES_TITLE = 'Recently changed / important files';
export const RECENT_TITLE = 'Recent event journal';

const CAPS: Record<SectionName, number> = {
  contexts: 8,
  work: 12,
  decisions: NEWEST_KEPT,
  blockers: 50,
  validations: Math.min(8, NEWEST_KEPT),
  actions: 15,
};

export interface Section {
  items: Item[];
  total: number;
  /** What the section leaves out, and how to see it. */
  notes: string[];
}

/** One capped list, as both HANDOFF.md and `status` show it. `command` is the one that gives this same view. */
export function sectionOf(
  name: SectionName,
  state: State,
  journal: Pick<CondensedJournal, 'omittedValidations' | 'omittedDecisions'>,
  command = 'status',
): Section {
  const items = state[name].slice(0, CAPS[name]);
  const omitted: Partial<Record<SectionName, number | undefined>> = {
    validations: journal.omittedValidations,
    decisions: journal.omittedDecisions,
  };
  const total = state[name].length + (omitted[name] ?? 0);
  const notes =
    total > items.length
      ? [`${total - items.length} more: \`git handoff ${command} --json\` lists them all.`]
      : [];
  const hidden = name === 'blockers' ? hiddenNote(state, command) : undefined;
  return { items, total, notes: hidden ? [...notes, hidden] : notes };
}

/** Such as "1 unresolved blocker, 2 todos". A session that never ended is not worth a count. */
export function countHidden({ hiddenBlockers, hiddenWork, hiddenActions }: State): string {
  const counts = {
    'unresolved blocker': hiddenBlockers.length,
    todo: hiddenWork.filter(({ type }) => type === 'todo').length,
    plan: hiddenWork.filter(({ type }) => type === 'plan').length,
    'next action': hiddenActions.length,
  };
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  return present.map(([noun, count]) => plural(count, noun)).join(', ');
}

export function hiddenNote(state: State, command: string): string | undefined {
  const count = countHidden(state);
  return count
    ? `Closed contexts hide ${count}: \`git handoff ${command} --hidden\` lists them.`
    : undefined;
}

/** `P0 `, or nothing for the default. */
export function priorityLabel({ priority }: Item): string {
  return priority === DEFAULT_PRIORITY ? '' : `P${priority} `;
}

/** Such as "1 blocker, 3 questions". */
export function countByType(blockers: readonly Item[]): string {
  const counts = [...countBy(blockers, (item) => item.type)].sort(([a], [b]) => compareText(a, b));
  return counts.map(([type, count]) => plural(count, type)).join(', ') || '0 blockers';
}

/** `YYYY-MM-DD HH:MM` in UTC. */
export function minuteOf(item: { ts: string }): string {
  return formatInstant(instantOf(item.ts) ?? 0)
    .slice(0, 16)
    .replace('T', ' ');
}
