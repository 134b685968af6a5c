import { readView } from '../branches/view.js';
import type { Finding } from '../core/findings.js';
import { DEFAULT_PRIORITY } from '../journal/event.js';
import { faultsOf } from '../journal/journal.js';
import { type Overlap, overlapsIn } from '../journal/overlap.js';
import type { Item, State } from '../journal/state.js';
import type { Repository } from '../repo/repository.js';

export interface StatusOptions {
  /** Read a commit instead of the working tree. */
  rev?: string;
  /** Add the events of unmerged local and fetched branches, and of sibling worktrees. */
  all?: boolean;
  /** Only count the older validations, which is quicker. */
  fewValidations?: boolean;
}

export interface Status extends State {
  /** False where there is no journal. */
  exists: boolean;
  events: number;
  /** The context of this worktree. */
  context: string;
  omittedValidations: number;
  /** Work or a next action that is more urgent than usual, and than every blocker. */
  mostUrgent?: Item | undefined;
  /** With `all`. */
  overlaps?: Overlap[];
  findings: Finding[];
}

function outrankingBlockers({ blockers, actions, work }: State): Item | undefined {
  const toBeat = Math.min(blockers[0]?.priority ?? 0, DEFAULT_PRIORITY);
  const urgent = [...work, ...actions].filter(({ priority }) => priority < toBeat);
  return urgent.sort((a, b) => a.priority - b.priority)[0];
}

/** What is open. A journal with faults gives what could be read, and the faults in `findings`. */
export async function status(
  repo: Repository,
  { rev, all, fewValidations }: StatusOptions = {},
): Promise<Status> {
  const { journal, foreign, state, context } = await readView(repo, {
    rev,
    all,
    allValidations: !fewValidations,
  });
  return {
    exists: journal.exists || foreign.size > 0,
    events: journal.events + foreign.size,
    context,
    ...state,
    omittedValidations: journal.omittedValidations,
    mostUrgent: outrankingBlockers(state),
    overlaps: all ? overlapsIn(state) : undefined,
    findings: faultsOf(journal),
  };
}
