import { goneContexts } from '../branches/gone-contexts.js';
import { defaultBranchesAmong } from '../branches/tips.js';
import { eventsOf, type JournalView, readView } from '../branches/view.js';
import { Refusal, UsageError } from '../core/errors.js';
import { listSome, plural } from '../core/text.js';
import { contextEnds, isAbandoned } from '../journal/contexts.js';
import { targetOf } from '../journal/entry.js';
import { CLOSING_CONTEXT_STATUSES, type EventDraft, positionFor } from '../journal/event.js';
import { refuseInvalid } from '../journal/journal.js';
import { hiddenItems, type Item, refsOf, unfinishedItems } from '../journal/state.js';
import { appendToJournal } from '../recording/append.js';
import { carriedDrafts, isWorthCarrying } from '../recording/carry.js';
import { lastingPosition } from '../recording/closing.js';
import { type Signature, signatureOf } from '../recording/signature.js';
import { currentPosition } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { oneOf } from './options.js';

export interface CloseOptions extends Signature {
  branch?: string;
  /** In place of `branch`: every context whose branch is gone or was squash-merged. */
  gone?: boolean;
  /** `closed`, `merged` or `abandoned`. */
  as?: string;
  /** Record the unfinished blockers, todos and next actions again on this branch, even from a context that is closed already. */
  carry?: boolean;
}

export interface CloseResult {
  status: string;
  closed: string[];
  /** What is unfinished and now out of sight, blockers first. */
  hidden: Item[];
  carried: Item[];
}

/** Work that was given up on purpose comes back only if its branch is named. */
function withoutAbandoned({ entries, state }: JournalView, contexts: readonly string[]): string[] {
  const ends = contextEnds(entries);
  const open = new Set(state.contexts.map(({ context }) => context));
  return contexts.filter((context) => open.has(context) || !isAbandoned(ends, context));
}

/** The contexts that are meant. With `carry`, those that only have hidden items left count too. */
async function chooseContexts(
  repo: Repository,
  view: JournalView,
  { branch, carry }: CloseOptions,
): Promise<string[]> {
  const items = [
    ...view.state.contexts,
    ...(carry ? hiddenItems(view.state).filter(isWorthCarrying) : []),
  ];
  const candidates = [...new Set(items.map(({ context }) => context))].filter(positionFor);
  if (branch === undefined) return goneContexts(repo, view, withoutAbandoned(view, candidates));
  const named = [branch, branch.replace(/^[^/]+\//, '')].find((name) => candidates.includes(name));
  const isRemoteBranch = view.tips.some(({ ref }) => ref === `refs/remotes/${branch}`);
  if (named && (named === branch || isRemoteBranch)) return [named];
  const defaults = defaultBranchesAmong(view.tips, view.journal.options.trunk);
  const closable = candidates.filter((context) => !defaults.includes(context));
  throw new Refusal(
    `"${branch}" is no open context here; the open ones are: ${listSome(closable, 8) || 'none'}`,
  );
}

/** We never close the default branch, but the Python helper does. `carry` then only brings back what that hid. */
function contextsToClose(
  { state, tips, journal }: JournalView,
  chosen: ReadonlySet<string>,
  { carry }: CloseOptions,
): string[] {
  const defaults = defaultBranchesAmong(tips, journal.options.trunk);
  const hiding = new Set(
    hiddenItems(state)
      .filter(isWorthCarrying)
      .map(({ context }) => context),
  );
  const staysOpen = (context: string): boolean =>
    Boolean(carry) && defaults.includes(context) && hiding.has(context);
  return state.contexts
    .map(({ context }) => context)
    .filter((context) => chosen.has(context) && !staysOpen(context));
}

/** The helper needs one event in each context. Of many, only the last shows among the recent events, and speaks for all. */
async function closingDrafts(
  repo: Repository,
  contexts: readonly string[],
  status: string,
  agent: EventDraft['agent'],
): Promise<EventDraft[]> {
  const { commit, worktree } = (await currentPosition(repo)) ?? {};
  return contexts.map((context, index) => {
    const isLast = index === contexts.length - 1;
    const others =
      isLast && index > 0
        ? `, with ${plural(index, 'other')}: ${listSome(contexts.slice(0, index))}`
        : '';
    return {
      type: 'status',
      summary: `Context ${context} is ${status}${others}`,
      agent,
      context_status: status,
      git: { commit, worktree, ...positionFor(context) },
      routine: isLast ? undefined : true,
    };
  });
}

async function carryingDrafts(
  repo: Repository,
  view: JournalView,
  items: readonly Item[],
  contexts: ReadonlySet<string>,
  agent: EventDraft['agent'],
): Promise<EventDraft[]> {
  const ids = new Set(items.flatMap(refsOf).map(targetOf));
  const entries = view.entries.filter(({ id }) => ids.has(id));
  const events = await eventsOf(view.opened.snapshot, view.foreign, entries);
  // If this very branch is being closed, they must go where that does not hide them.
  const git = contexts.has(view.context)
    ? await lastingPosition(repo, await currentPosition(repo), view.journal.options.trunk)
    : undefined;
  return carriedDrafts(items, entries, events, agent).map((draft) => ({
    ...draft,
    git,
    routine: true,
  }));
}

/** Whether one of these branches has finished the item, or has a copy of it. A further copy would stay open after the merge. */
function isSettledOn(branches: readonly string[], { resolutions = [] }: Item): boolean {
  return resolutions.some(
    (each) => !each.abandoned && each.branches.some((branch) => branches.includes(branch)),
  );
}

/** Closes branches' contexts, which hides their work, blockers and actions unless they are carried over. */
export async function close(repo: Repository, options: CloseOptions): Promise<CloseResult> {
  repo.refuseIfReadOnly();
  if (Boolean(options.gone) === (options.branch !== undefined))
    throw new UsageError('close takes either a branch or --gone');
  const status = oneOf('as', options.as ?? 'closed', CLOSING_CONTEXT_STATUSES);
  const agent = signatureOf(repo, options);
  return withWriteLock(repo, async (locked) => {
    const view = await readView(locked, { all: true });
    refuseInvalid(view.journal, 'nothing was closed');
    const contexts = new Set(await chooseContexts(locked, view, options));
    if (contexts.size === 0) return { status, closed: [], hidden: [], carried: [] };

    const closed = contextsToClose(view, contexts, options);
    const open = [...unfinishedItems(view.state), ...view.unlistedCopies];
    const unfinished = [
      ...open.filter(({ context }) => closed.includes(context)),
      ...hiddenItems(view.state).filter(({ context }) => contexts.has(context)),
    ];
    const defaults = defaultBranchesAmong(view.tips, view.journal.options.trunk);
    const landing = status === 'abandoned' ? defaults : [...defaults, ...contexts];
    const isToCarry = (item: Item): boolean => isWorthCarrying(item) && !isSettledOn(landing, item);
    const carried = options.carry ? unfinished.filter(isToCarry) : [];
    const drafts = [
      ...(await carryingDrafts(locked, view, carried, contexts, agent)),
      ...(await closingDrafts(locked, closed, status, agent)),
    ];
    const { hidden } = await appendToJournal(locked, view, drafts);
    return { status, closed, hidden, carried };
  });
}
