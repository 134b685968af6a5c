// The state of this checkout together with what only other branches and worktrees have.
import { addTo } from '../core/collections.js';
import { allFormerRefsOf, formerRefsOf } from './carried.js';
import { contextEnds, type Contexts, isAbandoned, isHiddenIn } from './contexts.js';
import { type Entry, targetOf } from './entry.js';
import { applyReferences } from './references.js';
import {
  addOtherRefs,
  everyRefOf,
  HIDDEN_LISTS,
  type Item,
  latestOfOpenContexts,
  LISTS,
  markClaims,
  refsOf,
  type Resolution,
  sortIntoLists,
  type State,
  stateFrom,
  UNFINISHED_LISTS,
} from './state.js';

/** An event that this checkout lacks. */
export interface ForeignEntry {
  entry: Entry;
  /** The branches that have it, committed or not. A local branch and its remote-tracking one count as one. */
  branches: string[];
}

export interface CombinedState {
  state: State;
  /** Ours and theirs, with the references applied that count. */
  entries: Entry[];
  /** Other branches' copies of items that the state lists under another reference. */
  unlistedCopies: Item[];
}

/**
 * An attempt on a side branch may be abandoned, so its word closes only what no other branch has.
 * The default branch's word closes anything that this checkout does not have itself.
 */
function mayClose(
  closer: ForeignEntry,
  holders: readonly string[],
  defaults: readonly string[],
): boolean {
  const isOn = (branch: string): boolean => closer.branches.includes(branch);
  return defaults.some(isOn) || holders.every(isOn);
}

function originalsClosedBy(ref: string, target: Entry): string[] {
  return ref === target.id ? allFormerRefsOf(target) : formerRefsOf(target, ref);
}

/** The foreign entries without the closings that do not count here. Those are kept by reference, to be shown beside the item. */
function weighClosings(
  foreign: readonly ForeignEntry[],
  defaults: readonly string[],
  contexts: Contexts,
): { entries: Entry[]; resolutions: Map<string, Resolution[]> } {
  const byId = new Map(foreign.map((each) => [each.entry.id, each]));
  const allBranches = new Set(foreign.flatMap(({ branches }) => branches));
  const resolutions = new Map<string, Resolution[]>();
  const entries = foreign.map((closer) => {
    const { entry, branches } = closer;
    const resolution: Resolution = {
      id: entry.id,
      branches,
      summary: entry.summary,
      agent: entry.agent,
      // Nothing else that closes an item is routine.
      carried: entry.routine,
      abandoned: branches.every((branch) => isAbandoned(contexts, branch)) || undefined,
    };
    const refs: string[] = [];
    for (const ref of entry.refs ?? []) {
      const target = byId.get(targetOf(ref));
      if (target && mayClose(closer, target.branches, defaults)) refs.push(ref);
      else addTo(resolutions, ref, resolution);
      // What finishes a copy finishes the original, which may be all that this checkout has.
      const originals = target ? originalsClosedBy(ref, target.entry) : [];
      for (const original of originals) addTo(resolutions, original, resolution);
    }
    const mayCloseContext = mayClose(
      closer,
      allBranches.has(entry.context) ? [entry.context] : [],
      defaults,
    );
    // An end that names a start must not go looking for another.
    const paired = entry.type === 'session_end' && refs.length < (entry.refs?.length ?? 0);
    return {
      ...entry,
      refs,
      paired,
      contextStatus: mayCloseContext ? entry.contextStatus : undefined,
    };
  });
  return { entries, resolutions };
}

function markResolutions(item: Item, byRef: ReadonlyMap<string, Resolution[]>): void {
  // Closing an event closes its next actions too.
  const closing = (ref: string): Resolution[] =>
    [ref, targetOf(ref)].flatMap((each) => byRef.get(each) ?? []);
  // An action is still to do while one of its twins is.
  if (item.twins && !refsOf(item).every((ref) => closing(ref).length > 0)) return;
  const found = everyRefOf(item).flatMap(closing);
  const resolutions = [...new Map(found.map((each) => [each.id, each])).values()];
  if (resolutions.length === 0) return;
  item.resolvedOn = [...new Set(resolutions.flatMap(({ branches }) => branches))].sort();
  item.resolutions = resolutions;
}

/** Another branch's copy of an item that is listed already is the same work, so that item stands for it. */
function copiesOfListed(items: readonly Item[], foreignIds: ReadonlySet<string>): Set<Item> {
  const copies = items.filter(({ ref, otherRefs }) => otherRefs && foreignIds.has(targetOf(ref)));
  const left = new Set(copies);
  if (left.size === 0) return left;
  const originals = items.filter((item) => !left.has(item));
  const byRef = new Map(originals.flatMap((item) => everyRefOf(item).map((ref) => [ref, item])));
  for (const copy of copies) {
    const [original] = everyRefOf(copy).flatMap((ref) => byRef.get(ref) ?? []);
    if (original) addOtherRefs(original, refsOf(copy));
    else left.delete(copy);
  }
  return left;
}

/** `own` have their references applied. An item of ours stays open until this checkout closes it. */
export function combineStates(
  own: readonly Entry[],
  foreign: readonly ForeignEntry[],
  defaults: readonly string[],
): CombinedState {
  const asRecorded = contextEnds([...own, ...foreign.map(({ entry }) => entry)]);
  const weighed = weighClosings(foreign, defaults, asRecorded);
  // Ours may name theirs, as after a cherry-pick.
  const namingOthers = own.filter((entry) => entry.unknownRefs);
  const theirs = applyReferences([...weighed.entries, ...namingOthers]).entries.slice(
    0,
    foreign.length,
  );
  const entries = [...own, ...theirs];
  const ownContexts = contextEnds(own);
  const contexts = contextEnds(entries);

  const lists = sortIntoLists(own, (entry) => isHiddenIn(ownContexts, entry));
  const theirLists = sortIntoLists(theirs, (entry) => isHiddenIn(contexts, entry));
  for (const [name, list] of Object.entries(theirLists)) {
    const key = name as keyof typeof lists;
    lists[key] = lists[key].concat(list);
  }
  const latest = [...latestOfOpenContexts(ownContexts), ...latestOfOpenContexts(contexts)];
  const latestByContext = new Map(latest.map((entry) => [entry.context, entry]));
  const state = stateFrom(lists, [...latestByContext.values()]);
  const foreignIds = new Set(theirs.map(({ id }) => id));
  const unlistedCopies: Item[] = [];
  for (const list of UNFINISHED_LISTS) {
    const copies = copiesOfListed(state[list], foreignIds);
    state[list] = state[list].filter((item) => !copies.has(item));
    unlistedCopies.push(...copies);
  }
  markClaims(state, entries, contexts);
  if (weighed.resolutions.size > 0) {
    for (const list of [...LISTS, ...HIDDEN_LISTS])
      state[list].forEach((item) => markResolutions(item, weighed.resolutions));
  }
  return { state, entries, unlistedCopies };
}
