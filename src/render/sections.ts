import { countBy } from '../core/collections.js';
import { plural } from '../core/text.js';
import { NEWEST_KEPT } from '../journal/condense.js';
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
  decisions: 10,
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

/** One capped list, as both HANDOFF.md and `status` show it. */
export function sectionOf(
  name: SectionName,
  state: State,
  journal: Pick<CondensedJournal, 'omittedValidations'>,
): Section {
  const items = state[name].slice(0, CAPS[name]);
  const total = state[name].length + (name === 'validations' ? journal.omittedValidations : 0);
  const notes =
    total > items.length
      ? [`${total - items.length} more: \`git handoff status --json\` lists them all.`]
      : [];
  if (name === 'blockers' && state.hiddenBlockers.length > 0) {
    notes.push(
      `Closed contexts hide ${plural(state.hiddenBlockers.length, 'unresolved blocker')}: \`git handoff status --hidden\` lists them.`,
    );
  }
  return { items, total, notes };
}

/** Such as "1 blocker, 3 questions". */
export function countByType(blockers: readonly Item[]): string {
  const counts = [...countBy(blockers, (item) => item.type)].sort(([a], [b]) => (a < b ? -1 : 1));
  return counts.map(([type, count]) => plural(count, type)).join(', ') || '0 blockers';
}

/** `YYYY-MM-DD HH:MM` in UTC. */
export function minuteOf(item: Item): string {
  return formatInstant(instantOf(item.ts) ?? 0)
    .slice(0, 16)
    .replace('T', ' ');
}
