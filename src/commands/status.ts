import { isInvalid } from '../core/findings.js';
import { oneLine, plural } from '../core/text.js';
import { type Item, LISTS } from '../journal/state.js';
import { status, type Status } from '../operations/status.js';
import { describeItem } from '../render/plain-text.js';
import { countByType, minuteOf, sectionOf, TITLES } from '../render/sections.js';
import { warn } from '../terminal/findings.js';
import { painterFor, print, printJson, write } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { REV_FLAG } from './flags.js';

function block(title: string, items: Item[], notes: string[] = []): string[] {
  if (items.length + notes.length === 0) return [];
  const paint = painterFor('stdout');
  return [
    '',
    paint(title, 'bold'),
    ...items.map(
      (item) => `  ${paint(describeItem(item))}  ${paint(`${minuteOf(item)}  ${item.ref}`, 'dim')}`,
    ),
    ...notes.map((text) => `  ${paint(text, 'yellow')}`),
  ];
}

function openSections(state: Status): string[] {
  return [...LISTS, 'contexts' as const].flatMap((name) => {
    const { items, total, notes } = sectionOf(name, state, state);
    return block(`${TITLES[name]} (${total})`, items, notes);
  });
}

function printStatus(state: Status, listHidden = false): void {
  const sections = listHidden
    ? block('Unresolved blockers of closed contexts', state.hiddenBlockers)
    : openSections(state);
  const overlaps = state.overlaps?.map(({ file, contexts }) =>
    oneLine(`${file}: ${contexts.join(', ')}`),
  );
  const headline = `${plural(state.events, 'event')}, ${countByType(state.blockers)}, ${plural(state.actions.length, 'next action')}`;
  write(
    'stdout',
    `${[headline, ...sections, ...block('Files that two contexts work on', [], overlaps)].join('\n')}\n`,
  );
}

function jsonOf(state: Status): object {
  const contexts = state.contexts.map(({ context, ref, summary, ts }) => ({
    name: context,
    latest: ref,
    summary,
    ts,
  }));
  return {
    ...state,
    contexts,
    exists: undefined,
    omittedValidations: undefined,
    findings: undefined,
  };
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
    const state = await status(repo, {
      rev: flags.rev,
      all: flags.all,
      fewValidations: !flags.json,
    });
    if (flags.json) printJson(jsonOf(state));
    else if (state.exists) printStatus(state, flags.hidden);
    else print('there is no journal here; `git handoff init` starts one');
    warn(state.findings);
    return state.findings.some(isInvalid) ? 1 : 0;
  },
});
