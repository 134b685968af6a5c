import { UsageError } from '../core/errors.js';
import { isInvalid } from '../core/findings.js';
import { diffStates, type StateDiff } from '../journal/diff.js';
import { LISTS, reduceState, type State } from '../journal/state.js';
import { mergeBases } from '../repo/commits.js';
import { requireRevision } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { readCompleteJournal } from '../store/read-journal.js';

export interface DiffOptions {
  /** A revision, or a range as for `git diff`: `A...B` starts where the two parted. */
  from: string;
  /** The working tree by default. */
  to?: string;
}

async function endsOf(repo: Repository, options: DiffOptions): Promise<DiffOptions> {
  const [from, dots, to] = options.from.split(/(\.{2,3})/).map((part) => part || 'HEAD');
  if (!from || !to) return options;
  if (options.to !== undefined) throw new UsageError('give diff either a range or two revisions');
  if (dots === '..') return { from, to };
  const [fork = from] = await mergeBases(
    repo,
    await requireRevision(repo, from),
    await requireRevision(repo, to),
  );
  return { from: fork, to };
}

async function stateAt(repo: Repository, revision: string | undefined): Promise<State> {
  const journal = await readCompleteJournal(repo, await snapshotAt(repo, revision));
  repo.listener.warn(journal.findings.filter(isInvalid));
  return reduceState(journal.entries);
}

/** What opened and closed between two revisions. */
export async function diff(repo: Repository, options: DiffOptions): Promise<StateDiff> {
  const { from, to } = await endsOf(repo, options);
  return diffStates(await stateAt(repo, from), await stateAt(repo, to), LISTS);
}
