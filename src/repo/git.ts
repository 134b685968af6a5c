// The only module that starts git through node:child_process.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { errorCode, GitError } from '../core/errors.js';
import type { Surroundings } from './surroundings.js';

export interface GitOptions {
  input?: string | Buffer | undefined;
  /** Added to the environment; undefined removes a variable. */
  env?: Surroundings['env'];
  /** The lines of git's stderr that the user should see, although git succeeds. */
  passOn?: RegExp;
}

export interface GitResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

const OVERRIDES = {
  // Editors export these to hooks, and they would change what our pathspecs mean.
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  // `git status` would otherwise rewrite the index.
  GIT_OPTIONAL_LOCKS: '0',
};

export async function startGit(
  cwd: string,
  args: readonly string[],
  env: Surroundings['env'],
): Promise<ChildProcessWithoutNullStreams> {
  const { spawn } = await import('node:child_process');
  const child = spawn('git', args, { cwd, windowsHide: true, env: { ...env, ...OVERRIDES } });
  // A git that exits before reading its input tells why through its exit code.
  child.stdin.on('error', () => undefined);
  return child;
}

export function startFailure(error: Error): Error {
  if (errorCode(error) !== 'ENOENT') return error;
  return new GitError('git was not found on PATH; install git 2.34 or newer');
}

export function traceGit(
  { listener }: Surroundings,
  args: readonly string[],
  startedAt: number,
): void {
  listener.trace(`git ${args.join(' ')} (${Date.now() - startedAt} ms)`);
}

export async function runGit(
  cwd: string,
  args: readonly string[],
  surroundings: Surroundings,
  { input, env }: GitOptions = {},
): Promise<GitResult> {
  const startedAt = Date.now();
  const child = await startGit(cwd, args, { ...surroundings.env, ...env });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
  child.stdin.end(input);
  const code = await new Promise<number | null>((resolve, reject) => {
    child.on('error', (error) => reject(startFailure(error)));
    child.on('close', resolve);
  });
  traceGit(surroundings, args, startedAt);
  return {
    code,
    stdout: Buffer.concat(stdout).toString(),
    stderr: Buffer.concat(stderr).toString(),
  };
}

/** The lines of git's output, or its records if it was run with `-z`. */
export function recordsOf(output: string | undefined, separator: '\n' | '\0' = '\n'): string[] {
  return output?.split(separator).filter(Boolean) ?? [];
}
