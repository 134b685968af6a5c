// Git's configuration and attributes, as git itself sees them here.
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { statOf } from './files.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';

/** The repository's own config file, for what is not worth starting git. */
export function ownConfigText(repo: Repository): string {
  return readFileSync(join(repo.gitFolders.common, 'config'), 'utf8');
}

/** The remotes as `git remote add` and `git clone` write them. */
export function remotesIn(configText: string): string[] {
  return configText.match(/(?<=^\[remote ").+(?="\])/gm) ?? [];
}

export function configValue(
  repo: Repository,
  key: string,
  type?: 'bool',
): Promise<string | undefined> {
  return repo.askGit(['config', ...(type ? [`--type=${type}`] : []), '--get', key]);
}

export async function configValues(repo: Repository, key: string): Promise<string[]> {
  return recordsOf(await repo.askGit(['config', '--get-all', key]));
}

/** The keys that match an extended regular expression. */
export async function configKeys(repo: Repository, pattern: string): Promise<string[]> {
  return recordsOf(await repo.askGit(['config', '--name-only', '--get-regexp', pattern]));
}

/** The value of an attribute for a path, or `set`, `unset` or `unspecified`. */
export async function attributeOf(
  repo: Repository,
  attribute: string,
  path: string,
): Promise<string> {
  const [, , value = 'unspecified'] = recordsOf(
    await repo.git(['check-attr', '-z', attribute, '--', path]),
    '\0',
  );
  return value;
}

/** The absolute path of the folder in which git looks for hook files, unless there can be none. */
export async function hooksPath(repo: Repository): Promise<string | undefined> {
  const setting = await configValue(repo, 'core.hooksPath');
  if (setting === '' || setting === '/dev/null') return undefined;
  const path = resolve(repo.root, await repo.git(['rev-parse', '--git-path', 'hooks']));
  // As for `.git/hooks` in a linked worktree.
  return statOf(dirname(path))?.isFile() ? undefined : path;
}

/** Has git-lfs write the hooks that it lacks. It replaces no file, and need not be installed. */
export async function restoreLfsHooks(repo: Repository): Promise<void> {
  await repo.tryGit(['lfs', 'update']);
}

/** The folders below the top that hold a journal which git does not ignore, such as `packages/api/.handoff/`. */
export async function journalsBelowTop(repo: Repository): Promise<string[]> {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = await repo.git([...listing, '--', `:(glob)*/**/${HANDOFF_FOLDER}/**`]);
  const name = `/${HANDOFF_FOLDER}/`;
  const folders = recordsOf(files, '\0').map((path) => path.slice(0, path.indexOf(name)) + name);
  return [...new Set(folders)].sort();
}

export async function hasWorkTree(repo: Repository): Promise<boolean> {
  return (await repo.git(['rev-parse', '--is-inside-work-tree'])) === 'true';
}

/** Runs shell code through an alias, and so with the shell and the environment that git gives its hooks. Returns all that it printed. */
export function runInGitShell(
  repo: Repository,
  code: string,
  args: readonly string[],
  env: Record<string, string>,
): Promise<string> {
  const alias = `alias.handoff-shell=!run() { (${code}) 2>&1; return 0; }; run`;
  return repo.git(['-c', alias, 'handoff-shell', ...args], { env });
}
