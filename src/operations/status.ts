import { readView } from '../branches/view.js';
import type { Finding } from '../core/findings.js';
import { faultsOf } from '../journal/journal.js';
import { type Overlap, overlapsIn } from '../journal/overlap.js';
import type { State } from '../journal/state.js';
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
  /** With `all`. */
  overlaps?: Overlap[];
  findings: Finding[];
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
    overlaps: all ? overlapsIn(state) : undefined,
    findings: faultsOf(journal),
  };
}
