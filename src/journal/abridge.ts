// Most of a long journal's state is decisions and the ends of branches that closed long ago. HANDOFF.md shows ten
// decisions and no closed branch, so an abridged digest leaves out each closed context of which nothing can show there.
import { claimEnds } from './claims.js';
import { type Condensed, firstOfList, newestOfEachKind } from './condense.js';
import { contextEnds, isHiddenIn } from './contexts.js';
import { type Entry, newestFirst, targetOf } from './entry.js';
import { canBeHidden, hasOpenActions, listOf } from './state.js';

function isDecision(entry: Entry): boolean {
  return listOf(entry) === 'decisions';
}

/** Hidden work, but for sessions, and validations are counted in HANDOFF.md, and a reference or a claim acts on other contexts. */
function countsThoughClosed(entry: Entry): boolean {
  if (entry.refs || entry.claim) return true;
  const isHiddenWork = canBeHidden(entry) && entry.type !== 'session_start';
  return isHiddenWork || hasOpenActions(entry) || listOf(entry) === 'validations';
}

function contextsThatMayShow(entries: readonly Entry[], recent: number): Set<string> {
  const contexts = contextEnds(entries);
  const newest = entries.toSorted(newestFirst);
  const named = new Set(entries.flatMap(({ refs }) => refs ?? []).map(targetOf));
  const endsOfClaims = [...claimEnds(entries, contexts).values()].flatMap((end) => end ?? []);
  const needed = [
    ...newestOfEachKind(newest, recent),
    ...firstOfList(newest.filter(isDecision)),
    ...endsOfClaims,
    ...entries.filter((entry) => !isHiddenIn(contexts, entry)),
    ...entries.filter((entry) => countsThoughClosed(entry) || named.has(entry.id)),
  ];
  return new Set(needed.map(({ context }) => context));
}

/** Enough of a condensed part to render HANDOFF.md, as long as `isStillEnough`. */
export function abridge<Part extends Condensed>(part: Part, recent: number): Part {
  const shown = contextsThatMayShow(part.entries, recent);
  const omitted = part.entries.filter(({ context }) => !shown.has(context));
  return {
    ...part,
    entries: part.entries.filter(({ context }) => shown.has(context)),
    omittedDecisions: omitted.filter(isDecision).length,
    omittedContexts: [...new Set(omitted.map(({ context }) => context))],
  };
}

/** False if the rest of the journal uses the name of an omitted context, or has a claim that one of those may have ended. */
export function isStillEnough(abridged: Condensed, rest: readonly Entry[]): boolean {
  if (!abridged.omittedContexts) return true;
  if (rest.some(({ claim, time }) => claim && time <= abridged.span.newest)) return false;
  const used = new Set(rest.map(({ context }) => context));
  return !abridged.omittedContexts.some((context) => used.has(context));
}
