import { plural } from '../core/text.js';
import { NEWEST_KEPT } from '../journal/condense.js';
import { newest, targetOf } from '../journal/entry.js';
import type { CondensedJournal } from '../journal/journal.js';
import { type Item, itemOf, reduceState, type State } from '../journal/state.js';
import { markdownName, markdownText } from './escape.js';
import { withMarker } from './marker.js';
import {
  countByType,
  FILES_TITLE,
  minuteOf,
  RECENT_TITLE,
  type SectionName,
  sectionOf,
  TITLES,
} from './sections.js';

const MAX_FILES = 15;

export function markdownItem(item: Item): string {
  const origin = [
    markdownName(item.context),
    ...(item.agent ? [markdownText(item.agent)] : []),
    minuteOf(item),
  ];
  const type = /^[a-z]+(?:[_-][a-z]+)*$/.test(item.type)
    ? `**${item.type}**`
    : markdownName(item.type);
  return `- ${type}${item.closed ? ', closed:' : ''} ${markdownText(item.summary)} (${origin.join(', ')})`;
}

function block(title: string, lines: string[], notes: string[]): string {
  return [`## ${title}`, lines.length > 0 ? lines.join('\n') : 'None.', ...notes].join('\n\n');
}

/** What a newcomer needs first: the gravest open item, and the action that goes with it or else the newest. */
function overview({ blockers, actions, work }: State): string {
  const gravest = blockers.find(({ type }) => type === 'blocker') ?? blockers[0];
  const next = actions.find(({ ref }) => targetOf(ref) === gravest?.ref) ?? actions[0];
  const line = (label: string, item: Item | undefined, count: string): string =>
    `- **${label}:** ${item ? `${markdownText(item.summary)} (${count} below)` : 'nothing'}`;
  return [
    line('Blocked', gravest, countByType(blockers)),
    line('Next', next, plural(actions.length, 'action')),
    line('Under way', work[0], plural(work.length, 'item')),
  ].join('\n');
}

function filesBlock(journal: CondensedJournal): string {
  const files = [
    ...new Set(
      newest(
        journal.keptEntries.filter((entry) => entry.files),
        NEWEST_KEPT,
      ).flatMap((entry) => entry.files ?? []),
    ),
  ];
  const more = files.length > MAX_FILES ? `${files.length - MAX_FILES} more. ` : '';
  const notes =
    files.length > 0
      ? [
          `${more}These come from the newest ${NEWEST_KEPT} events that name files: \`git handoff tail\` has the rest.`,
        ]
      : [];
  return block(
    FILES_TITLE,
    files.slice(0, MAX_FILES).map((file) => `- ${markdownName(file)}`),
    notes,
  );
}

function recentBlock(journal: CondensedJournal, limit: number): string {
  const recent = newest(journal.keptEntries, limit);
  const more = journal.events - recent.length;
  return block(
    RECENT_TITLE,
    recent.map(itemOf).map(markdownItem),
    more > 0
      ? [`${more} more: \`git handoff tail --limit ${journal.events}\` prints them all.`]
      : [],
  );
}

/** HANDOFF.md: a pure function of the set of events and `.handoff/config.json`. */
export function handoffMarkdown(
  journal: CondensedJournal,
  limit: number = journal.settings.recent,
): string {
  const state = reduceState(journal.keptEntries);
  const { trunk } = journal.settings;
  const sections = (Object.keys(TITLES) as SectionName[]).map((name) => {
    const { items, notes } = sectionOf(name, state, journal);
    return block(
      TITLES[name],
      items.map(
        (item) =>
          markdownItem(item) + (name === 'contexts' ? '' : ` <!-- handoff-ref: ${item.ref} -->`),
      ),
      notes,
    );
  });
  return withMarker(
    journal.fingerprint,
    [
      'Generated from the journal in `.handoff/events/`: do not edit, record changes with `git handoff add`. Times are UTC.',
      ...(trunk
        ? [
            `This file is updated on ${markdownName(trunk)} only. On another branch, \`git handoff status\` has that branch's own state.`,
          ]
        : []),
      overview(state),
      ...sections,
      filesBlock(journal),
      recentBlock(journal, limit),
    ].join('\n\n'),
  );
}
