import { describeProblem, type Finding, type Problem } from './findings.js';

/**
 * Why nothing was done:
 * - `usage`: an option is missing or has no valid value.
 * - `faults`: the journal or the new event has the faults in `findings`.
 * - `git`: git failed.
 * - `read-only`: HANDOFF_READONLY is set.
 * - `locked`: another process is writing.
 * - `unreadable`: a file is a symbolic link or past a limit.
 * - `refused`: the request does not fit the state of the repository.
 */
export type RefusalCode =
  'usage' | 'faults' | 'git' | 'read-only' | 'locked' | 'unreadable' | 'refused';

/** A failure that the user can mend, as opposed to a bug. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    message: string,
    readonly code: RefusalCode = 'refused',
    readonly findings: readonly Finding[] = [],
  ) {
    super(message);
  }
}

export class UsageError extends Refusal {
  override name = 'UsageError';

  constructor(message: string) {
    super(message, 'usage');
  }
}

export class FaultsError extends Refusal {
  override name = 'FaultsError';

  constructor(message: string, findings: readonly Finding[] = []) {
    super(message, 'faults', findings);
  }
}

export class GitError extends Refusal {
  override name = 'GitError';

  constructor(message: string) {
    super(message, 'git');
  }
}

/** A file that exists but must not be read. */
export class UnreadableFile extends Refusal {
  constructor(
    readonly path: string,
    readonly problem: Problem,
    line?: number,
  ) {
    super(`${line ? `${path}:${line}` : path}: ${describeProblem(problem)}`, 'unreadable');
  }
}

/** The code of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
