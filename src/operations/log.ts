import { FaultsError, UsageError } from '../core/errors.js';
import { describeProblem } from '../core/findings.js';
import { hasHandoffFolder } from '../core/snapshot.js';
import { oneLine, shorten } from '../core/text.js';
import { writeLines } from '../history-log/write.js';
import { formatLine, isTag, type Tag, TAGS } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { outcomeFault } from '../history/outcomes.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { forAnyWorktree } from '../repo/surroundings.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { describeSecret, findSecrets, maskSecrets } from '../secrets/scan.js';
import { readConfig } from '../store/read-config.js';
import { oneOf } from './options.js';

export interface LogOptions {
  tag: string;
  outcome?: string;
  /** What to call the check if it failed. */
  check?: string;
  /** For `spec-loop`: the iteration and the maximum, such as `3/25`. */
  iter?: string;
  /** For `spec-loop`: `task` or `fix`. */
  mode?: string;
  /** For `spec-loop`: `passed` or `failed`. */
  verify?: string;
  /** For `spec-verify`: a program and its arguments to run, without a shell. Its result is the outcome. */
  command?: string[];
}

export interface LogResult {
  /** Undefined where there is no `.handoff/`, and so nothing was logged. */
  line: string | undefined;
  /** The command's, or 0. */
  exitCode: number;
}

async function refuseFaults(
  tag: Tag,
  outcome: string,
  lines: readonly string[],
  allowed?: string[],
): Promise<void> {
  const [secret] = await findSecrets([outcome], allowed);
  if (secret)
    throw new FaultsError(
      `nothing was logged: the line holds ${describeProblem(describeSecret(secret))}`,
    );
  const fault = outcomeFault(tag, outcome, lines);
  if (fault) throw new UsageError(`nothing was logged: ${fault}`);
}

async function record(repo: Repository, tag: Tag, outcome: string): Promise<string | undefined> {
  if (!(await hasHandoffFolder(await workingSnapshot(repo)))) {
    await refuseFaults(tag, outcome, []);
    return undefined;
  }
  return withWriteLock(repo, async (locked) => {
    const working = await workingSnapshot(locked);
    const { options } = await readConfig(working);
    await refuseFaults(tag, outcome, allLines(await readLog(working)), options.allowSecrets);
    const line = formatLine(locked.now(), tag, outcome);
    await writeLines(locked, working, [line], options);
    return line;
  });
}

/** Runs the user's command with its output passed through, and returns the code that a shell would. */
async function exitCodeOf(
  repo: Repository,
  [program = '', ...args]: readonly string[],
): Promise<number> {
  const [{ execa }, { constants }] = await Promise.all([import('execa'), import('node:os')]);
  const env = forAnyWorktree(repo.env);
  const options = {
    cwd: repo.callerFolder,
    env,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  } as const;
  const { exitCode, signal, code } = await execa(program, args, options);
  if (signal) return 128 + constants.signals[signal];
  if (exitCode === undefined) repo.listener.note(`could not run ${program}: ${code}`);
  return exitCode ?? 127;
}

async function logCommand(
  repo: Repository,
  command: string[],
  { tag, outcome, check }: LogOptions,
): Promise<LogResult> {
  if (tag !== 'spec-verify' || !command[0] || outcome)
    throw new UsageError('a command goes only in `git handoff log spec-verify -- <command…>`');
  const exitCode = await exitCodeOf(repo, command);
  const [name = ''] = await maskSecrets([oneLine(check?.trim() ? check : command.join(' '))]);
  const result = exitCode === 0 ? 'PASSED' : `FAILED (${shorten(name, 200)})`;
  return { line: await record(repo, tag, result), exitCode };
}

function outcomeFrom({ tag, outcome = '', check, iter, mode, verify }: LogOptions): string {
  const withCheck = (result: string): string =>
    check && /^failed$/i.test(result) ? `${result} (${check})` : result;
  const isIteration = [iter, mode, verify].some((option) => option !== undefined);
  if (!isIteration) return withCheck(outcome);
  if (tag !== 'spec-loop')
    throw new UsageError('--iter, --mode and --verify go with the tag spec-loop');
  if (!/^\d+\/\d+$/.test(iter ?? ''))
    throw new UsageError('--iter takes the iteration and the maximum, such as 3/25');
  const result = withCheck(oneOf('verify', verify, ['passed', 'failed']).toUpperCase());
  const remark = outcome.trim() ? `, ${outcome}` : '';
  return `iter ${iter} (${oneOf('mode', mode, ['task', 'fix'])} mode) → verify ${result}${remark}`;
}

/** Adds a history line for a transition that no commit shows. */
export async function log(repo: Repository, options: LogOptions): Promise<LogResult> {
  repo.refuseIfReadOnly();
  const { tag, command } = options;
  if (!isTag(tag)) {
    const problem = tag ? `unknown tag "${tag}"` : 'log needs a tag';
    throw new UsageError(`${problem}; the tags are ${TAGS.join(', ')}`);
  }
  if (command) return logCommand(repo, command, options);
  return { line: await record(repo, tag, oneLine(outcomeFrom(options))), exitCode: 0 };
}
