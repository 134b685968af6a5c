import { isInvalid } from '../core/findings.js';
import { oneLine, plural } from '../core/text.js';
import { type Item, LISTS } from '../journal/state.js';
import { status, type Status } from '../operations/status.js';
import { describeItem, describeOrigin, nameText, remarksOn } from '../render/plain-text.js';
import { countByType, sectionOf, TITLES } from '../render/sections.js';
import { worthMentioning } from '../store/warnings.js';
import { warn } from '../terminal/findings.js';
import { painterFor, print, printJson, write } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { REV_FLAG } from './flags.js';

interface Block {
  title: string;
  items?: Item[];
  notes?: string[] | undefined;
}

function linesOf({ title, items = [], notes = [] }: Block, now: Date): string[] {
  if (items.length + notes.length === 0) return [];
  const paint = painterFor('stdout');
  const lines = ['', paint(title, 'bold')];
  for (const item of items) {
    lines.push(`  ${paint(describeItem(item))}  ${paint(describeOrigin(item, now), 'dim')}`);
    for (const remark of remarksOn(item, now)) lines.push(`    ${paint(remark, 'yellow')}`);
  }
  return [...lines, ...notes.map((text) => `  ${paint(text, 'yellow')}`)];
}

function openBlocks(state: Status): Block[] {
  const lists = [...LISTS, 'contexts' as const].map((name) => {
    const { items, total, notes } = sectionOf(
      name,
      state,
      state,
      state.overlaps ? 'status --all' : 'status',
    );
    return { title: `${TITLES[name]} (${total})`, items, notes };
  });
  const overlaps = state.overlaps?.map(({ file, contexts }) =>
    oneLine(`${file}: ${contexts.join(', ')}`),
  );
  return [...lists, { title: 'Files that two contexts work on', notes: overlaps }];
}

function hiddenBlocks({ hiddenBlockers, hiddenWork, hiddenActions }: Status): Block[] {
  const count = hiddenBlockers.length + hiddenWork.length + hiddenActions.length;
  const advice =
    count > 0
      ? '`git handoff close <branch> --carry` opens them again here; `--resolve` finishes one.'
      : 'Nothing.';
  return [
    { title: 'Unresolved blockers of closed contexts', items: hiddenBlockers },
    { title: 'Unfinished work of closed contexts', items: hiddenWork },
    { title: 'Next actions of closed contexts', items: hiddenActions },
    { title: `Hidden by closed contexts (${count})`, notes: [advice] },
  ];
}

function headlineOf({ events, blockers, actions, work, context }: Status): string {
  const counts = [
    plural(events, 'event'),
    countByType(blockers),
    plural(actions.length, 'next action'),
    plural(work.length, 'work item'),
  ];
  return `${counts.join(', ')}; you are on ${nameText(context)}`;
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
      help: 'include unmerged local and fetched branches and sibling worktrees, and flag files that two of them work on',
    },
    hidden: { help: 'list the unfinished items that closed contexts hide' },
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
    if (flags.json) {
      printJson(jsonOf(state));
    } else if (state.exists) {
      const blocks = flags.hidden ? hiddenBlocks(state) : openBlocks(state);
      write(
        'stdout',
        `${[headlineOf(state), ...blocks.flatMap((block) => linesOf(block, repo.now()))].join('\n')}\n`,
      );
    } else {
      print('there is no journal here; `git handoff init` starts one');
    }
    warn(worthMentioning(repo, state.findings));
    return state.findings.some(isInvalid) ? 1 : 0;
  },
});
