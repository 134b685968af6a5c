import { Refusal } from '../core/errors.js';
import { listSome } from '../core/text.js';
import { CLOSING_CONTEXT_STATUSES, positionFor } from '../journal/event.js';
import { reduceState } from '../journal/state.js';
import { readJournal, refuseInvalid } from '../store/read-journal.js';
import { livingContexts } from '../branches/living-contexts.js';
import { currentPosition } from '../repo/head.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { describeItem } from '../terminal/items.js';
import { print } from '../terminal/output.js';
import { appendEvents } from '../recording/append.js';
import { AGENT_FLAG, agentFrom, defineCommand, oneOf } from './command.js';

export default defineCommand({
  summary: "Close a branch's context, which hides its work, blockers and actions",
  operands: { usage: '[<branch>]', most: 1 },
  flags: {
    as: { value: 'WORD', help: `${CLOSING_CONTEXT_STATUSES.join(', ')} (default: closed)` },
    gone: { help: 'close every context that no branch or worktree has the name of any more' },
    agent: AGENT_FLAG,
  },
  examples: ['close feature/login --as merged --agent codex', 'close --gone --agent codex'],
  writes: () => true,
  async run({ repo, flags, operands: [branch] }) {
    if ((branch === undefined) !== (flags.gone === true))
      throw new Refusal('close takes either a branch or --gone');
    const [status, agent] = [
      oneOf('as', flags.as ?? 'closed', CLOSING_CONTEXT_STATUSES),
      agentFrom(flags.agent),
    ];
    const journal = await readJournal(repo, await workingSnapshot(repo));
    refuseInvalid(journal, 'nothing was closed');
    const state = reduceState(journal.entries);
    const open = state.contexts.map((item) => item.context).filter(positionFor);
    if (branch !== undefined && !open.includes(branch))
      throw new Refusal(
        `"${branch}" is no open context here; the open ones are: ${listSome(open, 8) || 'none'}`,
      );
    const living = flags.gone ? await livingContexts(repo, journal.options.trunk) : undefined;
    const closing = open.filter((context) => (living ? !living.has(context) : context === branch));
    if (closing.length === 0) return print('every open context still has its branch or worktree');

    const { commit, worktree } = (await currentPosition(repo)) ?? {};
    await appendEvents(
      repo,
      closing.map((context) => ({
        type: 'status',
        summary: `Context ${context} is ${status}`,
        agent,
        context_status: status,
        git: { commit, worktree, ...positionFor(context) },
      })),
    );
    const closed = new Set(closing);
    const hidden = [...state.blockers, ...state.actions, ...state.work].filter((item) =>
      closed.has(item.context),
    );
    return print([
      ...closing.map((context) => `marked ${context} as ${status}`),
      ...hidden.map((item) => `  now hidden: ${describeItem(item)}`),
      'next: git add .handoff, and commit',
    ]);
  },
});
