import { isInvalid } from '../core/findings.js';
import { oneLine, plural } from '../core/text.js';
import { contextOf } from '../journal/event.js';
import type { Journal } from '../journal/journal.js';
import { type Overlap, overlapsIn } from '../journal/overlap.js';
import { type Item, LISTS, reduceState, type State } from '../journal/state.js';
import { faultsOf } from '../checks/faults.js';
import { withEventsFromElsewhere } from '../branches/events-elsewhere.js';
import { readJournal } from '../store/read-journal.js';
import { countByType, minuteOf, sectionOf, TITLES } from '../render/sections.js';
import { currentPosition } from '../repo/head.js';
import { snapshotAt } from '../repo/working-tree.js';
import { warn } from '../terminal/findings.js';
import { describeItem } from '../terminal/items.js';
import { painterFor, print, printJson, write } from '../terminal/output.js';
import { defineCommand, REV_FLAG } from './command.js';

async function printState(
  journal: Journal,
  state: State,
  overlaps: Overlap[],
  listHidden: boolean,
): Promise<void> {
  const paint = await painterFor('stdout');
  const block = (title: string, items: Item[], notes: string[] = []): string[] =>
    items.length + notes.length === 0
      ? []
      : [
          '',
          paint(title, 'bold'),
          ...items.map(
            (item) =>
              `  ${paint(describeItem(item))}  ${paint(`${minuteOf(item)}  ${item.ref}`, 'dim')}`,
          ),
          ...notes.map((text) => `  ${paint(text, 'yellow')}`),
        ];
  const sections = listHidden
    ? block('Unresolved blockers of closed contexts', state.hiddenBlockers)
    : [...LISTS, 'contexts' as const].flatMap((name) => {
        const { items, total, notes } = sectionOf(name, state, journal);
        return block(`${TITLES[name]} (${total})`, items, notes);
      });
  const claims = block(
    'Files that two contexts work on',
    [],
    overlaps.map(({ file, contexts }) => oneLine(`${file}: ${contexts.join(', ')}`)),
  );
  const headline = `${plural(journal.events, 'event')}, ${countByType(state.blockers)}, ${plural(state.actions.length, 'next action')}`;
  write('stdout', `${[headline, ...sections, ...claims].join('\n')}\n`);
}

export default defineCommand({
  summary: 'Show what is open, blockers first, with the references that close it',
  flags: {
    all: {
      help: 'include unmerged local branches and sibling worktrees, and flag files that two of them work on',
    },
    hidden: { help: 'list the unresolved blockers that closed contexts hide' },
    rev: REV_FLAG,
    json: { help: 'print everything, uncapped, as JSON' },
  },
  examples: ['status', 'status --all', 'status --json --rev origin/main'],
  async run({ repo, flags }) {
    const snapshot = await snapshotAt(repo, flags.rev);
    let journal = await readJournal(repo, snapshot, { complete: flags.json || flags.all });
    if (flags.all) {
      const entries = await withEventsFromElsewhere(repo, snapshot, journal.entries);
      journal = { ...journal, entries, events: entries.length };
    }
    const state = reduceState(journal.entries);
    const overlaps = flags.all ? overlapsIn(state) : undefined;
    if (flags.json) {
      const contexts = state.contexts.map(({ context, ref, summary, ts }) => ({
        name: context,
        latest: ref,
        summary,
        ts,
      }));
      printJson({
        events: journal.events,
        context: contextOf(await currentPosition(repo)),
        ...state,
        contexts,
        overlaps,
      });
    } else if (journal.exists || journal.events > 0) {
      await printState(journal, state, overlaps ?? [], flags.hidden ?? false);
    } else {
      print('there is no journal here; `git handoff init` starts one');
    }
    await warn(faultsOf(journal));
    return journal.findings.some(isInvalid) ? 1 : 0;
  },
});
