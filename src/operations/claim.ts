import { findTargets } from '../branches/find-targets.js';
import { type JournalView, readView } from '../branches/view.js';
import { Refusal, UsageError } from '../core/errors.js';
import { shorten } from '../core/text.js';
import { withFormerRefs } from '../journal/carried.js';
import { type Entry, shortRef } from '../journal/entry.js';
import {
  type AppendedEvent,
  type ClaimField,
  type EventDraft,
  isSameAgent,
} from '../journal/event.js';
import { refuseInvalid } from '../journal/journal.js';
import {
  claimsOn,
  canBeClaimed,
  everyRefOf,
  hiddenItems,
  isFree,
  type Item,
  unfinishedItems,
} from '../journal/state.js';
import { appendToJournal } from '../recording/append.js';
import { writtenBy } from '../recording/same-worker.js';
import { type Signature, signatureOf } from '../recording/signature.js';
import { describeClaim, nameText } from '../render/plain-text.js';
import { hiddenNote } from '../render/sections.js';
import { currentPosition } from '../repo/head.js';
import { type LockedRepository, withClaimLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { maskSecrets } from '../secrets/scan.js';

export interface ClaimOptions extends Signature {
  /** The item. Without one, the most urgent free todo, oldest first. */
  ref?: string;
  /** Give the item back. */
  release?: boolean;
  /** Take it from its holder or, with `release`, free it. */
  force?: boolean;
}

/** One that another branch has resolved is done, although that is not merged yet. */
function mostUrgentFreeTodo({ state }: JournalView): Item {
  const todos = state.work.filter(({ type }) => type === 'todo');
  const free = todos.filter(isFree);
  const oldestOfMostUrgent = free.findLast(({ priority }) => priority === free[0]?.priority);
  if (oldestOfMostUrgent) return oldestOfMostUrgent;
  const reason =
    todos.length > 0
      ? 'every open todo is held, or resolved on another branch'
      : 'there is no open todo';
  const whatElse =
    '`git handoff brief` shows what else there is, and any open item can be claimed by its reference';
  const hidden = hiddenNote(state, 'status --all');
  throw new Refusal(`${reason}; ${whatElse}${hidden ? `. ${hidden}` : ''}`);
}

async function namedItem({ opened, foreign, state }: JournalView, typed: string): Promise<Item> {
  const [target] = (await findTargets(opened, [typed], async () => foreign)).values();
  const ref = target?.ref ?? typed;
  const refs = target ? withFormerRefs(target.entry, ref) : [ref];
  const isIt = (item: Item): boolean => everyRefOf(item).some((each) => refs.includes(each));
  const open = unfinishedItems(state);
  const item = open.find((each) => each.ref === ref) ?? open.find(isIt);
  if (item) return item;
  const hidden = hiddenItems(state).find(isIt);
  if (hidden)
    throw new Refusal(
      `${shortRef(ref)} is hidden, because ${hidden.context} is closed; \`git handoff close ${hidden.context} --carry\` brings it back`,
    );
  if (target && ref === target.entry.id && !canBeClaimed(target.entry.type))
    throw new Refusal(
      `${shortRef(ref)} is of the type ${nameText(target.entry.type)}; only blockers, work and next actions can be claimed`,
    );
  throw new Refusal(`${shortRef(ref)} is closed; \`git handoff show ${shortRef(ref)}\` says how`);
}

/** The claims on the item that the caller made, and those of others. */
async function splitClaims(
  repo: Repository,
  { entries, context }: JournalView,
  item: Item,
  agent: EventDraft['agent'],
): Promise<Record<'own' | 'others', Entry[]>> {
  const ids = new Set(claimsOn(item).map(({ id }) => id));
  const claims = entries.filter(({ id }) => ids.has(id));
  const worktree = (await currentPosition(repo))?.worktree ?? undefined;
  const worker = { agent: agent.name, session: agent.session, context, worktree };
  const own = await writtenBy(
    repo,
    worker,
    claims.filter((each) => isSameAgent(each.agent, agent.name)),
  );
  return { own, others: claims.filter((each) => !own.includes(each)) };
}

function heldByOthers(repo: Repository, item: Item, others: readonly Entry[]): Refusal {
  const holders = claimsOn(item).filter(({ id }) => others.some((other) => other.id === id));
  const names = holders.map((holder) => describeClaim(holder, repo.now())).join(' and ');
  return new Refusal(
    `${shortRef(item.ref)} is held by ${names}; leave it to them, or pass --force if they have stopped`,
  );
}

async function record(
  repo: LockedRepository,
  view: JournalView,
  item: Item,
  agent: EventDraft['agent'],
  field: ClaimField,
): Promise<{ id: string; ts: string }> {
  const [title = ''] = await maskSecrets([item.summary], view.journal.options.allowSecrets);
  const summary = `${field.takes ? 'Claimed' : 'Released'}: ${shorten(title, 200)}`;
  const { appended } = await appendToJournal(repo, view, [
    { type: 'status', summary, agent, claim: field },
  ]);
  return (appended[0] as AppendedEvent).event;
}

/** Records that this agent is working on an open item, or no longer is, and returns the item. Of simultaneous claims in one clone, one wins. */
export async function claim(repo: Repository, options: ClaimOptions = {}): Promise<Item> {
  repo.refuseIfReadOnly();
  const { ref, release, force } = options;
  if (ref === undefined && (release || force))
    throw new UsageError('--release and --force need the reference of an item');
  const agent = signatureOf(repo, options);
  return withClaimLock(repo, async (locked) => {
    const view = await readView(locked, { all: true });
    refuseInvalid(view.journal, 'nothing was claimed');
    const item = ref === undefined ? mostUrgentFreeTodo(view) : await namedItem(view, ref.trim());
    const { own, others } = await splitClaims(locked, view, item, agent);
    if (others.length > 0 && own.length === 0 && !force) throw heldByOthers(locked, item, others);
    const ends = [...own, ...(force ? others : [])].map(({ id }) => id);
    const unclaimed = { ...item, claim: undefined, claims: undefined };

    if (release) {
      if (ends.length === 0) throw new Refusal(`nobody holds ${shortRef(item.ref)}`);
      await record(locked, view, item, agent, { ends });
      return unclaimed;
    }
    const holdsItHere = own.some(({ context }) => context === view.context);
    if (holdsItHere && ends.length === own.length) return item;
    const { id, ts } = await record(locked, view, item, agent, {
      takes: item.ref,
      ends: ends.length > 0 ? ends : undefined,
    });
    return { ...unclaimed, claim: { id, agent: agent.name, context: view.context, ts } };
  });
}
