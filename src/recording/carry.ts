import { groupBy } from '../core/collections.js';
import { actionIndexOf, targetOf } from '../journal/entry.js';
import type { EventDraft, JournalEvent } from '../journal/event.js';
import { type Item, refsOf } from '../journal/state.js';

/** Sessions and plans end with their branch. Blockers, todos and next actions still want doing. */
export function isWorthCarrying({ type }: Item): boolean {
  return type !== 'session_start' && type !== 'plan';
}

/** For each event that `items` come from, one that says the same, with just its open actions, and replaces it. */
export function carriedDrafts(
  items: readonly Item[],
  events: ReadonlyMap<string, JournalEvent>,
  agent: EventDraft['agent'],
): EventDraft[] {
  const drafts: EventDraft[] = [];
  for (const [id, itsItems] of groupBy(items, ({ ref }) => targetOf(ref))) {
    const original = events.get(id);
    if (!original) continue;
    const { type, summary, details, scope, files, tags, priority } = original;
    const actions = itsItems
      .filter((item) => item.type === 'action')
      .sort((a, b) => actionIndexOf(a.ref) - actionIndexOf(b.ref));
    const onlyActions = actions.length === itsItems.length;
    // A copy of a copy names the first original too, so that closing that one finds it.
    const earlierOriginals = original.routine === true ? (original.supersedes ?? []) : [];
    drafts.push({
      type: onlyActions ? 'handoff' : type,
      summary: onlyActions ? `Left to do after ${itsItems[0]?.context}: ${summary}` : summary,
      agent,
      details,
      scope,
      files,
      tags,
      priority,
      next_actions: actions.length > 0 ? actions.map((action) => action.summary) : undefined,
      supersedes: [...itsItems.flatMap(refsOf), ...earlierOriginals],
    });
  }
  // Oldest first, so that the copies keep their order.
  return drafts.reverse();
}
