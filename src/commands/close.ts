import { CLOSING_CONTEXT_STATUSES } from '../journal/event.js';
import { close } from '../operations/close.js';
import { listSome, plural } from '../core/text.js';
import { describeItem } from '../render/plain-text.js';
import { describeHidden } from '../terminal/hidden.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { AGENT_FLAG } from './flags.js';

const CONTEXTS_NAMED = 5;
const ITEMS_NAMED = 10;

export default defineCommand({
  summary: "Close a branch's context, which hides its work, blockers and actions",
  operands: { usage: '[<branch>]', most: 1 },
  flags: {
    as: { value: 'WORD', help: `${CLOSING_CONTEXT_STATUSES.join(', ')} (default: closed)` },
    gone: { help: 'close every context whose branch or worktree is gone, or was squash-merged' },
    carry: { help: 'record its unfinished blockers, todos and next actions again on this branch' },
    agent: AGENT_FLAG,
  },
  examples: ['close feature/login --as merged --agent codex', 'close --gone --carry --agent codex'],
  async run({ repo, flags, operands: [branch] }) {
    const { status, closed, hidden, carried } = await close(repo, { branch, ...flags });
    if (closed.length + carried.length === 0)
      return print('every open context still has its branch or worktree');
    if (closed.length > 0) print(`marked ${listSome(closed, CONTEXTS_NAMED)} as ${status}`);
    print(carried.slice(0, ITEMS_NAMED).map((item) => `  carried over: ${describeItem(item)}`));
    if (carried.length > ITEMS_NAMED)
      print(`  and ${plural(carried.length - ITEMS_NAMED, 'more item')}`);
    print(describeHidden(hidden));
    return print('next: git add .handoff, and commit');
  },
});
