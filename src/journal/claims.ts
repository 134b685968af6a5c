// Who is working on what. A claim is an event whose `claim.takes` names an item.
import { groupBy } from '../core/collections.js';
import { closingEventOf, type Contexts, isHiddenIn } from './contexts.js';
import { type Entry, oldestFirst } from './entry.js';

export interface Claim {
  /** The id of the event that made it. */
  id: string;
  agent: string;
  context: string;
  ts: string;
  /** Older than a day. Never set in HANDOFF.md, which knows no clock. */
  old?: true;
}

/** A session id holds across branches. Without one on both, it takes the same agent in the same context. */
function endsSessionOf(end: Entry, claim: Entry): boolean {
  if (oldestFirst(end, claim) < 0) return false;
  if (end.session && claim.session && end.session !== claim.session) return false;
  const isSameSession = end.session !== undefined && end.session === claim.session;
  return end.context === claim.context || (isSameSession && end.worktree === claim.worktree);
}

/** Every claim, oldest first, with the event that ended it if there is one. */
export function claimEnds(
  entries: readonly Entry[],
  contexts: Contexts,
): Map<Entry, Entry | undefined> {
  const withField = entries.filter((entry) => entry.claim);
  const claims = withField.filter((entry) => entry.claim?.takes).sort(oldestFirst);
  if (claims.length === 0) return new Map();
  const endedBy = new Map(
    withField.flatMap((entry) => (entry.claim?.ends ?? []).map((id) => [id, entry] as const)),
  );
  const sessionEnds = groupBy(
    entries.filter((entry) => entry.type === 'session_end'),
    (entry) => entry.agent,
  );

  function endOf(claim: Entry): Entry | undefined {
    if (!claim.open) return claim;
    if (isHiddenIn(contexts, claim)) return closingEventOf(contexts, claim.context);
    return (
      endedBy.get(claim.id) ??
      sessionEnds.get(claim.agent)?.findLast((end) => endsSessionOf(end, claim))
    );
  }
  return new Map(claims.map((claim) => [claim, endOf(claim)]));
}

/** The claims that have not ended, oldest first, by the reference that they take. */
export function liveClaims(entries: readonly Entry[], contexts: Contexts): Map<string, Entry[]> {
  const live = [...claimEnds(entries, contexts)].filter(([, end]) => !end).map(([claim]) => claim);
  return groupBy(live, (claim) => claim.claim?.takes ?? '');
}

export function claimOf({ id, agent = 'unknown-agent', context, ts }: Entry): Claim {
  return { id, agent, context, ts };
}
