import { existsSync } from 'node:fs';
import { type Command, table } from './commands/command.js';
import { errorCode, errorMessage, Refusal } from './core/errors.js';
import { RUNTIME_FOLDER } from './core/layout.js';
import { type Repository, withRepository } from './repo/repository.js';
import { printVerdict } from './terminal/findings.js';
import { clearProgress, nameProgram, note, print, terminal } from './terminal/output.js';

type Lazy<T> = Map<string, () => Promise<{ default: T }>>;

const COMMANDS: Lazy<Command> = new Map([
  ['install', () => import('./commands/install.js')],
  ['doctor', () => import('./commands/doctor.js')],
  ['uninstall', () => import('./commands/uninstall.js')],
  ['init', () => import('./commands/init.js')],
  ['add', () => import('./commands/add.js')],
  ['status', () => import('./commands/status.js')],
  ['tail', () => import('./commands/tail.js')],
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
]);

/** What the shell scripts in hooks/ and merge-driver/ call. Not for users. */
const ENTRY_POINTS: Lazy<(repo: Repository, args: readonly string[]) => Promise<number>> = new Map([
  ['hook-pre-commit', () => import('./hooks/pre-commit.js')],
  ['hook-post-commit', () => import('./hooks/post-commit.js')],
  ['hook-post-merge', () => import('./hooks/post-merge.js')],
  ['hook-post-rewrite', () => import('./hooks/post-rewrite.js')],
  ['hook-pre-push', () => import('./hooks/pre-push.js')],
  ['merge-handoff', () => import('./drivers/handoff.js')],
  ['merge-handoff-events', () => import('./drivers/events.js')],
  ['merge-handoff-history', () => import('./drivers/history.js')],
]);

async function overview(): Promise<string[]> {
  const rows = await Promise.all(
    [...COMMANDS].map(async ([name, load]) => [name, (await load()).default.summary] as const),
  );
  return [
    'Usage: git handoff <command> [options]    (before install: npx handoff-hooks <command>)',
    '',
    ...table(rows),
    '',
    '`git handoff <command> --help` has the options and examples.',
  ];
}

async function dispatch(repo: Repository, [name, ...args]: readonly string[]): Promise<number> {
  const entryPoint = ENTRY_POINTS.get(name ?? '');
  if (entryPoint) return (await entryPoint()).default(repo, args);
  if (!repo.inGit || !existsSync(`${repo.gitFolders.common}/${RUNTIME_FOLDER}`))
    nameProgram('npx handoff-hooks');
  if (name === 'help' && args[0]) return dispatch(repo, [args[0], '--help']);
  const command = COMMANDS.get(name ?? '');
  if (name && command) return (await command()).default.execute(repo, name, args);
  if (name && !['help', '--help', '-h', '--version'].includes(name))
    throw new Refusal(`unknown command "${name}"; \`git handoff help\` lists them`);
  print(name === '--version' ? `handoff-hooks ${VERSION}` : await overview());
  return name ? 0 : 2;
}

async function report(error: unknown): Promise<void> {
  if (error instanceof Refusal)
    await printVerdict('stderr', { errors: [...error.findings], warnings: [] });
  const isExpected = error instanceof Refusal || /^E[A-Z]+$/.test(errorCode(error) ?? '');
  note(
    isExpected
      ? errorMessage(error)
      : `this is a bug; please report it:\n${error instanceof Error ? error.stack : String(error)}`,
  );
}

/** Runs one command line and resolves to its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  try {
    const surroundings = {
      env: process.env,
      listener: terminal,
      isInHook: ENTRY_POINTS.has(args[0] ?? ''),
    };
    return await withRepository(process.cwd(), (repo) => dispatch(repo, args), surroundings);
  } catch (error) {
    await report(error);
    return 2;
  } finally {
    clearProgress();
  }
}
