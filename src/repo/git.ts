// The only module that starts git through node:child_process.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { errorCode, Refusal } from '../core/errors.js';

export interface GitOptions {
  input?: string | Buffer;
  /** Added to the environment; undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
}

export interface GitResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export async function startGit(
  cwd: string,
  args: readonly string[],
  env?: NodeJS.ProcessEnv,
): Promise<ChildProcessWithoutNullStreams> {
  const { spawn } = await import('node:child_process');
  const child = spawn('git', args, {
    cwd,
    windowsHide: true,
    // Editors export pathspec modes to hooks, and `status` would otherwise rewrite the index.
    env: {
      ...env,
      GIT_LITERAL_PATHSPECS: undefined,
      GIT_NOGLOB_PATHSPECS: undefined,
      GIT_GLOB_PATHSPECS: undefined,
      GIT_OPTIONAL_LOCKS: '0',
    },
  });
  // A git that exits before reading its input tells why through its exit code.
  child.stdin.on('error', () => undefined);
  return child;
}

export function startFailure(error: Error): Error {
  return errorCode(error) === 'ENOENT'
    ? new Refusal('git was not found on PATH; install git 2.34 or newer')
    : error;
}

export async function runGit(
  cwd: string,
  args: readonly string[],
  { input, env }: GitOptions = {},
): Promise<GitResult> {
  const child = await startGit(cwd, args, env);
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
  child.stdin.end(input);
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(startFailure(error)));
    child.on('close', (code) =>
      resolve({
        code,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
  });
}
