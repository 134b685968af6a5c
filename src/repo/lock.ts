// The lock libraries for Node either need a native module, which cannot be bundled, or take a lock
// from any holder that is silent for a while, as a paused one is. This one asks the system instead.
//
// A writer makes a ticket, a folder named after its process, and holds the lock if it then finds no
// other ticket beside it. Of two that overlap, at least one sees the other, withdraws and retries.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { errorCode, Refusal } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { isBeyondLink, refuseLinks, statOf, unlessMissing } from './files.js';
import { hasEnded, type ProcessName, thisProcess } from './processes.js';

import type { Repository } from './repository.js';
import { refuseBareRepository } from './working-tree.js';
import { siblingRoots } from './worktrees.js';

declare const MAY_APPEND: unique symbol;
declare const HOLDS_LOCK: unique symbol;

/** May add lines to the end of a file, and rewrite nothing. */
export type AppendingRepository = Repository & { readonly [MAY_APPEND]: true };

/** Only this file hands one out, so a function that takes it cannot be called without the lock by mistake. */
export type LockedRepository = AppendingRepository & { readonly [HOLDS_LOCK]: true };

/** Only folders, so git never sees them; in the work tree, so they work where `.git` is read-only. */
const WRITE_LOCK = `${HANDOFF_FOLDER}/write.lock`;
const CLAIM_LOCK = `${HANDOFF_FOLDER}/claim.lock`;
/** How long one holder may keep a command waiting, and a hook, which must not hold git up. */
const PATIENCE_MS = { command: 120_000, hook: 5000 };
const TICKET = /^(\d+)-(\d*)-([0-9a-f]+)-[0-9a-f]+$/;

function ticketFor({ pid, startTime, space }: ProcessName): string {
  return [pid, startTime, space, randomBytes(4).toString('hex')].join('-');
}

function ownerOf(ticket: string): ProcessName | undefined {
  const [, pid, startTime = '', space = ''] = TICKET.exec(ticket) ?? [];
  return pid ? { pid: Number(pid), startTime, space } : undefined;
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Another writer is using it, or has removed it.
  }
}

/** The paths of the tickets whose processes may still run. The others are removed. */
function livingTickets(locks: readonly string[], self: ProcessName): string[] {
  const living: string[] = [];
  for (const lock of locks) {
    for (const name of unlessMissing(() => readdirSync(lock)) ?? []) {
      const owner = ownerOf(name);
      if (owner && !hasEnded(owner, self)) living.push(join(lock, name));
      else removeIfEmpty(join(lock, name));
    }
  }
  return living;
}

function tryToAcquire(ticket: string, locks: readonly string[], self: ProcessName): boolean {
  try {
    mkdirSync(ticket, { recursive: true });
  } catch (error) {
    // The last holder removed the folder just then.
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
  if (livingTickets(locks, self).length === 1) return true;
  removeIfEmpty(ticket);
  return false;
}

function heldTooLong(repo: Repository, ticket: string, self: ProcessName): Refusal {
  const owner = ownerOf(basename(ticket));
  const advice =
    owner?.space === self.space
      ? `process ${owner.pid} is still writing, or is paused; resume or end it`
      : 'a process in another container or on another machine holds it; if that has ended, remove this folder';
  return new Refusal(
    `${relative(repo.root, dirname(ticket))}: ${advice}, then try again`,
    'locked',
  );
}

/** Makes a ticket in `ownLock` once no lock has another, and returns its path. */
async function acquire(
  repo: Repository,
  ownLock: string,
  otherLocks: readonly string[],
): Promise<string> {
  const self = thisProcess();
  const ticket = join(ownLock, ticketFor(self));
  const locks = [ownLock, ...otherLocks];
  const patience = repo.isInHook ? PATIENCE_MS.hook : PATIENCE_MS.command;
  for (;;) {
    const [holder] = livingTickets(locks, self);
    if (!holder && tryToAcquire(ticket, locks, self)) return ticket;
    const heldSince = holder && statOf(holder)?.mtimeMs;
    if (heldSince && Math.abs(Date.now() - heldSince) > patience)
      throw heldTooLong(repo, holder, self);
    repo.listener.progress('waiting for another command to finish writing');
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
  }
}

async function withLock<T>(
  repo: Repository,
  lock: string,
  otherRoots: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  repo.refuseIfReadOnly();
  refuseBareRepository(repo);
  refuseLinks(repo.root, lock);
  const folder = join(repo.root, HANDOFF_FOLDER);
  const madeFolder = mkdirSync(folder, { recursive: true }) !== undefined;
  const reachable = otherRoots.filter((root) => !isBeyondLink(root, `${lock}/ticket`));
  const ticket = await acquire(
    repo,
    join(repo.root, lock),
    reachable.map((root) => join(root, lock)),
  );
  try {
    return await work();
  } finally {
    removeIfEmpty(ticket);
    removeIfEmpty(dirname(ticket));
    if (madeFolder) removeIfEmpty(folder);
  }
}

/** Runs `write` while no other handoff-hooks process writes in this work tree. */
export function withWriteLock<T>(
  repo: Repository,
  write: (locked: LockedRepository) => Promise<T>,
): Promise<T> {
  return withLock(repo, WRITE_LOCK, [], () => write(repo as LockedRepository));
}

/** For a hook that cannot wait and only appends. That is safe beside any writer, as the Python helper's appends are. */
export function onlyToAppend(repo: Repository): AppendingRepository {
  return repo as AppendingRepository;
}

/** Runs `claim` while no worktree of this clone makes a claim. Each writes its ticket at home and only reads the others', as a sandbox allows. */
export function withClaimLock<T>(
  repo: Repository,
  claim: (locked: LockedRepository) => Promise<T>,
): Promise<T> {
  return withLock(repo, CLAIM_LOCK, siblingRoots(repo), () => withWriteLock(repo, claim));
}
