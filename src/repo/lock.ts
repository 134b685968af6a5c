// The lock libraries for Node either need a native module, which cannot be bundled, or take a lock
// from any holder that is silent for a while, as a paused one is. This one asks the system instead.
//
// A writer makes a ticket, a folder named after its process, and holds the lock if it then finds no
// other ticket beside it. Of two that overlap, at least one sees the other, withdraws and retries.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, Refusal } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { refuseLinks, statOf, unlessMissing } from './files.js';
import { hasEnded, type ProcessName, thisProcess } from './processes.js';

import type { Repository } from './repository.js';

declare const HOLDS_LOCK: unique symbol;

/** Only `withWriteLock` hands one out, so a function that takes it cannot be called without the lock. */
export type LockedRepository = Repository & { readonly [HOLDS_LOCK]: true };

/** Only folders, so git never sees it; in the work tree, so it works where `.git` is read-only. */
const LOCK = `${HANDOFF_FOLDER}/write.lock`;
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

/** The tickets of processes that may still run. The others are removed. */
function livingTickets(lock: string, self: ProcessName): string[] {
  const living: string[] = [];
  for (const ticket of unlessMissing(() => readdirSync(lock)) ?? []) {
    const owner = ownerOf(ticket);
    if (owner && !hasEnded(owner, self)) living.push(ticket);
    else removeIfEmpty(join(lock, ticket));
  }
  return living;
}

function tryToAcquire(lock: string, ticket: string, self: ProcessName): boolean {
  try {
    mkdirSync(join(lock, ticket), { recursive: true });
  } catch (error) {
    // The last holder removed the folder just then.
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
  if (livingTickets(lock, self).length === 1) return true;
  removeIfEmpty(join(lock, ticket));
  return false;
}

function heldTooLong(ticket: string, self: ProcessName): Refusal {
  const owner = ownerOf(ticket);
  const advice =
    owner?.space === self.space
      ? `process ${owner.pid} is still writing, or is paused; resume or end it`
      : 'a process in another container or on another machine holds it; if that has ended, remove this folder';
  return new Refusal(`${LOCK}: ${advice}, then try again`, 'locked');
}

async function acquire(repo: Repository, lock: string): Promise<string> {
  const self = thisProcess();
  const ticket = ticketFor(self);
  const patience = repo.isInHook ? PATIENCE_MS.hook : PATIENCE_MS.command;
  for (;;) {
    const [holder] = livingTickets(lock, self);
    if (!holder && tryToAcquire(lock, ticket, self)) return ticket;
    const heldSince = holder && statOf(join(lock, holder))?.mtimeMs;
    if (heldSince && Math.abs(Date.now() - heldSince) > patience) throw heldTooLong(holder, self);
    repo.listener.progress('waiting for another command to finish writing');
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
  }
}

/** Runs `write` while no other handoff-hooks process writes in this work tree. */
export async function withWriteLock<T>(
  repo: Repository,
  write: (locked: LockedRepository) => Promise<T>,
): Promise<T> {
  repo.refuseIfReadOnly();
  refuseLinks(repo.root, LOCK);
  const folder = join(repo.root, HANDOFF_FOLDER);
  const lock = join(repo.root, LOCK);
  const madeFolder = mkdirSync(folder, { recursive: true }) !== undefined;
  const ticket = await acquire(repo, lock);
  try {
    return await write(repo as LockedRepository);
  } finally {
    removeIfEmpty(join(lock, ticket));
    removeIfEmpty(lock);
    if (madeFolder) removeIfEmpty(folder);
  }
}
