// What the start hook notes for the stop hook: one small file for each session, in the git directory.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../core/hash.js';
import { SESSIONS_FOLDER } from '../core/layout.js';
import { textOf } from '../core/text.js';
import { jsonValueOf } from '../journal/parse.js';
import { readPlainFile, statOf, writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';

/** How a worktree stood at one moment. */
export interface Baseline {
  root: string;
  /** In milliseconds. */
  at: number;
  commit: string | undefined;
  /** The files that had uncommitted changes, and those among them that were deleted. */
  uncommitted: string[];
  deleted: string[];
}

export interface SessionNote {
  start: Baseline;
  remindedAt?: number | undefined;
  /** The commit whose HANDOFF.md was last seen to need nothing. */
  freshCommit?: string | undefined;
}

const KEPT_FOR_MS = 14 * 24 * 60 * 60 * 1000;

/** All worktrees share it, since an agent may move to another one within a session. */
function folderOf(repo: Repository): string {
  return join(repo.gitFolders.common, SESSIONS_FOLDER);
}

export function readSessionNote(repo: Repository, session: string): SessionNote | undefined {
  const text = textOf(readPlainFile(folderOf(repo), hashOf(session)));
  return jsonValueOf(text) as SessionNote | undefined;
}

export function writeSessionNote(
  repo: Repository,
  session: string,
  note: SessionNote,
): Promise<void> {
  const file = join(folderOf(repo), hashOf(session));
  return writeAtomically(file, JSON.stringify(note), { durable: false });
}

export function forgetOldSessions(repo: Repository): void {
  const oldest = repo.now().getTime() - KEPT_FOR_MS;
  for (const name of readdirSync(folderOf(repo))) {
    const file = join(folderOf(repo), name);
    if ((statOf(file)?.mtimeMs ?? 0) < oldest) rmSync(file, { force: true });
  }
}
