import { CLOSING_CONTEXT_STATUSES } from '../journal/event.js';
import { close } from '../operations/close.js';
import { describeItem } from '../render/plain-text.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { AGENT_FLAG } from './flags.js';

export default defineCommand({
  summary: "Close a branch's context, which hides its work, blockers and actions",
  operands: { usage: '[<branch>]', most: 1 },
  flags: {
    as: { value: 'WORD', help: `${CLOSING_CONTEXT_STATUSES.join(', ')} (default: closed)` },
    gone: { help: 'close every context that no branch or worktree has the name of any more' },
    agent: AGENT_FLAG,
  },
  examples: ['close feature/login --as merged --agent codex', 'close --gone --agent codex'],
  async run({ repo, flags, operands: [branch] }) {
    const { status, closed, hidden } = await close(repo, { branch, ...flags });
    if (closed.length === 0) return print('every open context still has its branch or worktree');
    return print([
      ...closed.map((context) => `marked ${context} as ${status}`),
      ...hidden.map((item) => `  now hidden: ${describeItem(item)}`),
      'next: git add .handoff, and commit',
    ]);
  },
});
