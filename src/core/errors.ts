import type { Finding } from './findings.js';

/** An action that was refused for a reason the user can mend, as opposed to a bug. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    message: string,
    readonly findings: readonly Finding[] = [],
  ) {
    super(message);
  }
}

/** A file that exists but must not be read: a symbolic link, or one past the size limit. */
export class UnreadableFile extends Refusal {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
