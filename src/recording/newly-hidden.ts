// What closing a context puts out of sight.
import { combineStates } from '../journal/across-branches.js';
import type { Entry } from '../journal/entry.js';
import { applyReferences } from '../journal/references.js';
import { hiddenItems, type Item, reduceState, unfinishedItems } from '../journal/state.js';
import { defaultBranches } from '../repo/refs.js';
import { foreignOrNone, type ForeignReader, type KnownJournal } from './references.js';

/** The items that `added` hide among `before`, each with what other branches have said of it. */
export async function newlyHidden(
  known: KnownJournal,
  before: readonly Entry[],
  added: readonly Entry[],
  readForeign: ForeignReader,
): Promise<Item[]> {
  const wereHidden = new Set(hiddenItems(reduceState(before)).map(({ ref }) => ref));
  const after = reduceState(applyReferences([...before, ...added]).entries);
  const hidden = hiddenItems(after).filter(({ ref }) => !wereHidden.has(ref));
  if (hidden.length === 0) return hidden;
  const foreign = [...(await foreignOrNone(known, readForeign)).values()];
  if (foreign.length === 0) return hidden;

  const { opened, journal } = known;

  const defaults = await defaultBranches(opened.repo, journal.options.trunk);
  const { state } = combineStates(journal.keptEntries, foreign, defaults);
  const seenAcross = new Map(unfinishedItems(state).map((item) => [item.ref, item]));
  return hidden.map((item) => seenAcross.get(item.ref) ?? item);
}
