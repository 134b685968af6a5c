import { mkdirSync, rmdirSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, Refusal } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { refuseLinks } from './files.js';
import { refuseIfReadOnly } from './read-only.js';
import type { Repository } from './repository.js';

/** An empty folder, so git never sees it; in the work tree, so it works where `.git` is read-only. */
const LOCK = `${HANDOFF_FOLDER}/write.lock`;
/** The holder touches the lock every second, so one that is this old belongs to a killed process. */
const STALE_MS = 4000;
const PATIENCE_MS = 120_000;

/** The library's own retries would also repeat a full disk or a read-only folder, for minutes. */
async function acquire(repo: Repository): Promise<() => void> {
  const { lockSync } = await import('proper-lockfile');
  const path = join(repo.root, LOCK);
  // Given the whole module, the library copies it, which loads Node's streams and promises for nothing.
  const fs = { mkdirSync, rmdirSync, statSync, utimesSync };
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS;) {
    try {
      // Appends and renames stay whole without the lock, so a holder that loses it does better to finish than to stop half way.
      return lockSync(path, {
        lockfilePath: path,
        realpath: false,
        stale: STALE_MS,
        update: 1000,
        onCompromised: () => undefined,
        fs,
      });
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED' && errorCode(error) !== 'ENOENT') throw error;
    }
    repo.listener.progress('waiting for another command to finish writing');
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
    mkdirSync(dirname(path), { recursive: true });
  }
  throw new Refusal(
    `${LOCK}: another command has been writing for two minutes; try again when it ends`,
  );
}

/** Runs `write` while no other handoff-hooks process writes in this work tree. */
export async function withWriteLock<T>(repo: Repository, write: () => Promise<T>): Promise<T> {
  refuseIfReadOnly();
  refuseLinks(repo.root, LOCK);
  const folder = join(repo.root, HANDOFF_FOLDER);
  const madeFolder = mkdirSync(folder, { recursive: true }) !== undefined;
  const release = await acquire(repo);
  try {
    return await write();
  } finally {
    try {
      release();
      if (madeFolder) rmdirSync(folder);
    } catch {
      // The lock was taken over, or the folder is in use now: either way the work is done.
    }
  }
}
