// Writes down what an event closes by implication, so that the Python helper and other branches read it the same way.
import { liveClaims } from '../journal/claims.js';
import { contextEnds } from '../journal/contexts.js';
import { type Entry, entryOf, newestFirst } from '../journal/entry.js';
import { isSameAgent, type JournalEvent } from '../journal/event.js';
import { matchSessions } from '../journal/sessions.js';
import { reduceState, refsOf } from '../journal/state.js';
import { instantOf } from '../journal/timestamp.js';
import type { Repository } from '../repo/repository.js';
import { referencesOf, replaceReferences } from './references.js';
import { isSameWorker, writtenBy } from './same-worker.js';

/** Starts that were never ended pile up, and each one on another branch costs a look at the reflog. */
const STARTS_TO_TRY = 5;

/** Closing an action closes the others with the same text, which it stood for. */
export function nameTwins(events: readonly JournalEvent[], entries: readonly Entry[]): void {
  if (!events.flatMap(referencesOf).some((ref) => ref.includes('#'))) return;
  const { actions, hiddenActions } = reduceState(entries);
  const withTwins = new Map([...actions, ...hiddenActions].map((item) => [item.ref, refsOf(item)]));
  for (const event of events) replaceReferences(event, (ref) => withTwins.get(ref) ?? [ref]);
}

/** The start in its own context or, failing that, the same session's from before the worktree changed branch. */
async function startOf(
  repo: Repository,
  end: Entry,
  entries: readonly Entry[],
): Promise<Entry | undefined> {
  const matches = matchSessions([...entries, end]);
  const [inContext] = [...matches].find(([, itsEnd]) => itsEnd === end) ?? [];
  if (inContext) return inContext;
  const isOpenStart = (entry: Entry): boolean =>
    entry.type === 'session_start' && entry.open && !matches.has(entry);
  const mayBeOurs = (entry: Entry): boolean =>
    isSameAgent(entry.agent, end.agent) && entry.worktree === end.worktree;
  const starts = entries
    .filter((entry) => isOpenStart(entry) && mayBeOurs(entry))
    .sort(newestFirst);
  const withSameId = starts.filter(
    ({ session }) => session !== undefined && session === end.session,
  );
  for (const start of [...withSameId, ...starts.slice(0, STARTS_TO_TRY)]) {
    if (await isSameWorker(repo, end, start)) return start;
  }
  return undefined;
}

/** Has a session's end name its start, unless it does, and the claims that it made, as on a branch which the worktree has left. */
export async function nameWhatSessionEnds(
  repo: Repository,
  event: JournalEvent,
  entries: readonly Entry[],
  namesStart: boolean,
): Promise<void> {
  const end = { ...entryOf(event, instantOf(event.ts) ?? 0, '', 0), refs: undefined };
  const start = namesStart ? undefined : await startOf(repo, end, entries);
  if (start) event.resolves = [...(event.resolves ?? []), start.id];
  const claims = [...liveClaims(entries, contextEnds(entries)).values()].flat();
  // The state rules see to those in this context, if the name is spelled the same.
  const unseen = claims.filter(
    ({ context, agent }) => context !== end.context || agent !== end.agent,
  );
  const own = await writtenBy(
    repo,
    end,
    unseen.filter(({ agent }) => isSameAgent(agent, end.agent)),
  );
  if (own.length > 0) event.claim ??= { ends: own.map(({ id }) => id) };
}
