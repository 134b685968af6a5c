import { isInvalid } from '../core/findings.js';
import { listSome, oneLine, plural } from '../core/text.js';
import { type Item, LISTS } from '../journal/state.js';
import { status, type Status } from '../operations/status.js';
import { describeItem, describeOrigin, nameText, remarksOn } from '../render/plain-text.js';
import { countByType, sectionOf, TITLES } from '../render/sections.js';
import { worthMentioning } from '../store/warnings.js';
import { warn } from '../terminal/findings.js';
import { advice, type Painter, painterFor, print, printJson, write } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { REV_FLAG } from './flags.js';

const MOST_OVERLAPS = 15;

interface Block {
  title: string;
  items?: Item[];
  notes?: string[] | undefined;
}

function linesOf({ title, items = [], notes = [] }: Block, now: Date, paint: Painter): string[] {
  if (items.length + notes.length === 0) return [];
  const lines = ['', paint(title, 'bold')];
  for (const item of items) {
    lines.push(`  ${paint(describeItem(item))}  ${paint(describeOrigin(item, now), 'dim')}`);
    for (const remark of remarksOn(item, now)) lines.push(`    ${paint(remark, 'yellow')}`);
  }
  return [...lines, ...notes.map((text) => `  ${paint(text, 'yellow')}`)];
}

/** It would otherwise be a screen further down. */
function urgentBlock({ mostUrgent }: Status): Block {
  return { title: 'Most urgent', items: mostUrgent ? [mostUrgent] : [] };
}

function overlapsBlock({ overlaps = [] }: Status): Block {
  const notes = overlaps
    .slice(0, MOST_OVERLAPS)
    .map(({ file, contexts }) => oneLine(`${file}: ${listSome(contexts, 6)}`));
  const more = overlaps.length - notes.length;
  if (more > 0)
    notes.push(advice(`${more} more: \`git handoff status --all --json\` lists them all.`));
  return { title: 'Files that two contexts work on', notes };
}

function openBlocks(state: Status): Block[] {
  const lists = [...LISTS, 'contexts' as const].map((name) => {
    const { items, total, notes } = sectionOf(
      name,
      state,
      state,
      state.overlaps ? 'status --all' : 'status',
    );
    return { title: `${TITLES[name]} (${total})`, items, notes: notes.map(advice) };
  });
  return [urgentBlock(state), ...lists, overlapsBlock(state)];
}

function hiddenBlocks({ hiddenBlockers, hiddenWork, hiddenActions, overlaps }: Status): Block[] {
  const nothing = overlaps
    ? 'Nothing.'
    : 'Nothing here. `git handoff status --all --hidden` also looks at unmerged branches.';
  const count = hiddenBlockers.length + hiddenWork.length + hiddenActions.length;
  const whatNow =
    count > 0
      ? '`git handoff close <branch> --carry` opens them again here; `--resolve` finishes one.'
      : nothing;
  return [
    { title: 'Unresolved blockers of closed contexts', items: hiddenBlockers },
    { title: 'Unfinished work of closed contexts', items: hiddenWork },
    { title: 'Next actions of closed contexts', items: hiddenActions },
    { title: `Hidden by closed contexts (${count})`, notes: [advice(whatNow)] },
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
    mostUrgent: undefined,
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
      const paint = painterFor('stdout');
      const lines = blocks.flatMap((block) => linesOf(block, repo.now(), paint));
      write('stdout', `${[headlineOf(state), ...lines].join('\n')}\n`);
    } else {
      print('there is no journal here; `git handoff init` starts one');
    }
    warn(worthMentioning(repo, state.findings));
    return state.findings.some(isInvalid) ? 1 : 0;
  },
});
