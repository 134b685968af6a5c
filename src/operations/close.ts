import { livingContexts } from '../branches/living-contexts.js';
import { Refusal, UsageError } from '../core/errors.js';
import { listSome } from '../core/text.js';
import { CLOSING_CONTEXT_STATUSES, positionFor } from '../journal/event.js';
import { refuseInvalid } from '../journal/journal.js';
import { type Item, reduceState } from '../journal/state.js';
import { appendEvents } from '../recording/append.js';
import { type Signature, signatureOf } from '../recording/signature.js';
import { currentPosition } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { oneOf } from './options.js';

export interface CloseOptions extends Signature {
  branch?: string;
  /** In place of `branch`: every context whose branch or worktree is gone. */
  gone?: boolean;
  /** `closed`, `merged` or `abandoned`. */
  as?: string;
}

export interface CloseResult {
  status: string;
  closed: string[];
  hidden: Item[];
}

/** Closes other branches' contexts, which hides their work, blockers and actions. */
export async function close(repo: Repository, options: CloseOptions): Promise<CloseResult> {
  repo.refuseIfReadOnly();
  const { branch, gone = false } = options;
  if (gone === (branch !== undefined))
    throw new UsageError('close takes either a branch or --gone');
  const status = oneOf('as', options.as ?? 'closed', CLOSING_CONTEXT_STATUSES);
  const agent = signatureOf(repo, options);
  const journal = await readCondensedJournal(repo, await workingSnapshot(repo));
  refuseInvalid(journal, 'nothing was closed');
  const state = reduceState(journal.keptEntries);
  const open = state.contexts.map((item) => item.context).filter(positionFor);
  if (branch !== undefined && !open.includes(branch))
    throw new Refusal(
      `"${branch}" is no open context here; the open ones are: ${listSome(open, 8) || 'none'}`,
    );
  const living = gone ? await livingContexts(repo, journal.options.trunk) : undefined;
  const closed = open.filter((context) => (living ? !living.has(context) : context === branch));
  if (closed.length === 0) return { status, closed, hidden: [] };

  const { commit, worktree } = (await currentPosition(repo)) ?? {};
  await appendEvents(
    repo,
    closed.map((context) => ({
      type: 'status',
      summary: `Context ${context} is ${status}`,
      agent,
      context_status: status,
      git: { commit, worktree, ...positionFor(context) },
    })),
  );
  const names = new Set(closed);
  const hidden = [...state.blockers, ...state.actions, ...state.work].filter((item) =>
    names.has(item.context),
  );
  return { status, closed, hidden };
}
