import { CLOSING_CONTEXT_STATUSES } from '../journal/event.js';
import { close } from '../operations/close.js';
import { listSome, plural } from '../core/text.js';
import { claimsOn, type Item } from '../journal/state.js';
import { describeItem, nameText } from '../render/plain-text.js';
import { describeHidden } from '../terminal/hidden.js';
import { print, printQuoted } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { AGENT_FLAG } from './flags.js';

const CONTEXTS_NAMED = 5;
const ITEMS_NAMED = 10;
const NOTHING_GONE =
  'every open context still has its branch or worktree, or events on an unmerged branch; `git handoff close <branch> --as merged` closes one that is merged';

function carriedLine(item: Item, closed: readonly string[]): string {
  const claims = claimsOn(item).map(({ agent, context }) =>
    closed.includes(context)
      ? `; ${nameText(agent)} held it, and must claim it again`
      : `; ${nameText(agent)} still holds it`,
  );
  return `  carried over: ${describeItem(item)}${claims.join('')}`;
}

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
    if (closed.length + carried.length === 0) return print(NOTHING_GONE);
    if (closed.length > 0) print(`marked ${listSome(closed, CONTEXTS_NAMED)} as ${status}`);
    const named = carried.filter((item, index) => index < ITEMS_NAMED || item.claim);
    printQuoted(named.map((item) => carriedLine(item, closed)));
    if (carried.length > named.length)
      print(`  and ${plural(carried.length - named.length, 'more item')}`);
    printQuoted(describeHidden(hidden));
    return print('next: git add .handoff, and commit');
  },
});
