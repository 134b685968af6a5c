// Everything outside the repository that an operation depends on. Nothing below the command line
// reads `process.env` or the clock, so one process can serve several worktrees and callers.
// Only this folder reads the real clock too: to time git, and to judge the age of a file or a lock.
import type { Finding } from '../core/findings.js';

/** Hears what the user should be told while the work goes on. */
export interface Listener {
  note(message: string): void;
  /** Findings that do not stop the work. */
  warn(findings: readonly Finding[]): void;
  progress(message: string): void;
  /** A git call and its time. */
  trace(message: string): void;
}

export interface Surroundings {
  env: Record<string, string | undefined>;
  now(): Date;
  listener: Listener;
  /** Git is waiting for us: we fetch no old files, and wait only briefly for the lock. */
  isInHook: boolean;
}

const ignore = (): void => undefined;
export const SILENT: Listener = { note: ignore, warn: ignore, progress: ignore, trace: ignore };

/** Git exports these to hooks and aliases, and they aim every git call at one worktree. */
const WORKTREE_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'HANDOFF_CALLER_FOLDER',
];

/** An environment in which only the folder decides which repository is meant. */
export function forAnyWorktree(env: Surroundings['env']): Surroundings['env'] {
  const entries = Object.entries(env);
  return Object.fromEntries(entries.filter(([name]) => !WORKTREE_VARIABLES.includes(name)));
}

export function withDefaults(given: Partial<Surroundings>): Surroundings {
  return {
    env: given.env ?? forAnyWorktree(process.env),
    now: given.now ?? (() => new Date()),
    listener: given.listener ?? SILENT,
    isInHook: given.isInHook ?? false,
  };
}

/** Whether a variable such as HANDOFF_READONLY is switched on. */
export function isSwitchedOn(value: string | undefined): boolean {
  return !['', '0', 'false'].includes(value?.toLowerCase() ?? '');
}
