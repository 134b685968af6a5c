import { subtract } from '../core/collections.js';
import { UsageError } from '../core/errors.js';
import { isInvalid } from '../core/findings.js';
import { diffStates, type StateDiff } from '../journal/diff.js';
import { LISTS, reduceState, type State } from '../journal/state.js';
import { mergeBases } from '../repo/commits.js';
import { requireRevision } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { crossingsOf } from '../store/across-folders.js';
import { assembleJournal, type OpenedJournal, openJournal } from '../store/read-journal.js';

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

/** The folders whose events differ between the two, or that only one has. */
function changedFolders(a: OpenedJournal, b: OpenedJournal): Set<string> {
  const contentsOf = ({ digests }: OpenedJournal): string[] =>
    digests.map(({ checksum, folder }) => `${checksum} ${folder}`);
  const differing = [
    ...subtract(contentsOf(a), contentsOf(b)),
    ...subtract(contentsOf(b), contentsOf(a)),
  ];
  return new Set(differing.map((content) => content.slice(content.indexOf(' ') + 1)));
}

/** The folders that a journal reads whole of its own accord. */
function foldersNeededWhole(opened: OpenedJournal): string[] {
  opened.crossings ??= crossingsOf(opened.digests);
  return [...opened.crossings.neededWhole].map(({ folder }) => folder);
}

/** What opened and closed between two revisions, and what a closed context hid. */
export async function diff(repo: Repository, options: DiffOptions): Promise<StateDiff> {
  const { from, to } = await endsOf(repo, options);
  const before = await openJournal(repo, await snapshotAt(repo, from));
  const after = await openJournal(repo, await snapshotAt(repo, to));
  // A digest leaves older validations out. They cancel out as long as both sides read the same folders whole.
  const wholeFolders = new Set([
    ...changedFolders(before, after),
    ...foldersNeededWhole(before),
    ...foldersNeededWhole(after),
  ]);
  const journals = await Promise.all(
    [before, after].map((opened) => assembleJournal(opened, { wholeFolders })),
  );
  repo.listener.warn(journals.flatMap(({ findings }) => findings.filter(isInvalid)));
  const [was, is] = journals.map(({ keptEntries }) => reduceState(keptEntries)) as [State, State];
  return diffStates(was, is, LISTS);
}
