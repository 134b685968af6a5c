// Finds the command, hook or driver that a command line names, and turns failures into messages.
import { existsSync } from 'node:fs';
import { type Command, table } from './commands/command.js';
import { errorCode, errorMessage, Refusal, UsageError } from './core/errors.js';
import type { HookName } from './core/hook-table.js';
import { RUNTIME_FOLDER } from './core/layout.js';
import { type Repository, withRepository } from './repo/repository.js';
import { isSwitchedOn, type Listener } from './repo/surroundings.js';
import { printVerdict, warn } from './terminal/findings.js';
import { clearProgress, nameProgram, note, print, progress } from './terminal/output.js';

type Lazy<T> = Map<string, () => Promise<{ default: T }>>;

const COMMANDS: Lazy<Command> = new Map([
  ['install', () => import('./commands/install.js')],
  ['doctor', () => import('./commands/doctor.js')],
  ['uninstall', () => import('./commands/uninstall.js')],
  ['init', () => import('./commands/init.js')],
  ['add', () => import('./commands/add.js')],
  ['brief', () => import('./commands/brief.js')],
  ['status', () => import('./commands/status.js')],
  ['show', () => import('./commands/show.js')],
  ['search', () => import('./commands/search.js')],
  ['claim', () => import('./commands/claim.js')],
  ['tail', () => import('./commands/tail.js')],
  ['report', () => import('./commands/report.js')],
  ['diff', () => import('./commands/diff.js')],
  ['render', () => import('./commands/render.js')],
  ['validate', () => import('./commands/validate.js')],
  ['log', () => import('./commands/log.js')],
  ['history', () => import('./commands/history.js')],
  ['sync', () => import('./commands/sync.js')],
  ['repair', () => import('./commands/repair.js')],
  ['check', () => import('./commands/check.js')],
  ['close', () => import('./commands/close.js')],
  ['archive', () => import('./commands/archive.js')],
  ['mcp', () => import('./commands/mcp.js')],
]);

type EntryPoint = (repo: Repository, args: readonly string[]) => Promise<number>;

const GIT_HOOKS: Record<`hook-${HookName}`, () => Promise<{ default: EntryPoint }>> = {
  'hook-pre-commit': () => import('./hooks/pre-commit.js'),
  'hook-post-commit': () => import('./hooks/post-commit.js'),
  'hook-post-merge': () => import('./hooks/post-merge.js'),
  'hook-post-rewrite': () => import('./hooks/post-rewrite.js'),
  'hook-pre-push': () => import('./hooks/pre-push.js'),
};

/** What the shell scripts in hooks/ and merge-driver/ call. Not for users. */
const ENTRY_POINTS: Lazy<EntryPoint> = new Map([
  ...Object.entries(GIT_HOOKS),
  ['hook-rejoin-lefthook', () => import('./hooks/rejoin-lefthook.js')],
  ['hook-agent', () => import('./hooks/agent.js')],
  ['merge-handoff', () => import('./drivers/handoff.js')],
  ['merge-handoff-events', () => import('./drivers/events.js')],
  ['merge-handoff-history', () => import('./drivers/history.js')],
]);

async function printOverview(): Promise<void> {
  const rows = await Promise.all(
    [...COMMANDS].map(async ([name, load]) => [name, (await load()).default.summary] as const),
  );
  print([
    'Usage: git handoff <command> [options]    (before install: npx handoff-hooks <command>)',
    '',
    ...table(rows),
    '',
    '`git handoff <command> --help` has the options and examples.',
  ]);
}

async function runCommand(
  repo: Repository,
  name: string,
  args: readonly string[],
): Promise<number> {
  const load = COMMANDS.get(name);
  if (!load) {
    const hint = /^(?:answer|done|finish|resolve)$/.test(name)
      ? 'an item is closed with `git handoff add --type change --summary TEXT --resolve REF`'
      : '`git handoff help` lists them';
    throw new UsageError(`unknown command "${name}"; ${hint}`);
  }
  return (await load()).default.execute(repo, name, args);
}

async function runWithoutInstall(
  repo: Repository,
  name: string,
  args: readonly string[],
): Promise<number> {
  const exitCode = await runCommand(repo, name, args);
  const wantsNothingElse = ['--json', '--help', '-h'].some((flag) => args.includes(flag));
  if (wantsNothingElse) return exitCode;
  const { noteMissingInstall } = await import('./operations/install-notice.js');
  noteMissingInstall(repo);
  return exitCode;
}

async function dispatch(
  repo: Repository,
  [name = '', ...args]: readonly string[],
): Promise<number> {
  const entryPoint = ENTRY_POINTS.get(name);
  if (entryPoint) return (await entryPoint()).default(repo, args);
  const isInstalled = repo.inGit && existsSync(`${repo.gitFolders.common}/${RUNTIME_FOLDER}`);
  if (!isInstalled) nameProgram('npx handoff-hooks');
  if (name === '--version') {
    print(`handoff-hooks ${VERSION}`);
    return 0;
  }
  if (name === 'help' && args[0]) return runCommand(repo, args[0], ['--help']);
  if (!isInstalled && (name === 'add' || name === 'status'))
    return runWithoutInstall(repo, name, args);
  if (!['', 'help', '--help', '-h'].includes(name)) return runCommand(repo, name, args);
  await printOverview();
  return name === '' ? 2 : 0;
}

function report(error: unknown): void {
  if (error instanceof Refusal)
    printVerdict('stderr', { errors: [...error.findings], warnings: [] });
  const isSystemError = /^E[A-Z]+$/.test(errorCode(error) ?? '');
  if (error instanceof Refusal || isSystemError) note(errorMessage(error));
  else
    note(
      `this is a bug; please report it:\n${error instanceof Error ? error.stack : String(error)}`,
    );
}

function terminalListener(): Listener {
  const isTracing = isSwitchedOn(process.env.HANDOFF_TRACE);
  const trace = (message: string): void => {
    if (isTracing) note(`trace: ${message}`);
  };
  return { note, warn, progress, trace };
}

/** Runs one command line and resolves to its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  const surroundings = {
    env: process.env,
    listener: terminalListener(),
    isInHook: ENTRY_POINTS.has(args[0] ?? ''),
  };
  try {
    return await withRepository(process.cwd(), (repo) => dispatch(repo, args), surroundings);
  } catch (error) {
    report(error);
    return 2;
  } finally {
    clearProgress();
  }
}
