import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { GitError } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { runGit } from './git.js';
import type { Surroundings } from './surroundings.js';

export interface GitFolders {
  /** This worktree's own git directory. */
  own: string;
  /** The git directory that all worktrees share. */
  common: string;
}

/** Git's administrative name for a worktree; `main` for the primary one. */
export function worktreeName({ own, common }: GitFolders): string {
  return own === common ? 'main' : basename(own);
}

export interface Location {
  root: string;
  /** Undefined outside git. */
  gitFolders: GitFolders | undefined;
}

function nearestWith(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(name, dirname(folder));
}

function pointer(file: string): string {
  return resolve(
    dirname(file),
    readFileSync(file, 'utf8')
      .replace(/^gitdir: /, '')
      .trimEnd(),
  );
}

function gitFoldersAt(dotGit: string): GitFolders {
  const own = statSync(dotGit).isDirectory() ? dotGit : pointer(dotGit);
  return {
    own,
    common: existsSync(join(own, 'commondir')) ? pointer(join(own, 'commondir')) : own,
  };
}

/** Git's answer, for a bare repository or one that the environment places. */
async function askGit(cwd: string, surroundings: Surroundings): Promise<Location | undefined> {
  const question = ['rev-parse', '--absolute-git-dir', '--show-cdup'];
  // Without git itself, the journal's commands still work on a plain folder.
  const answer = await runGit(cwd, question, surroundings, { env: { LC_ALL: 'C' } }).catch(
    () => undefined,
  );
  if (!answer || answer.stderr.includes('not a git repository (or any')) return undefined;
  if (answer.code !== 0) throw new GitError(`git rev-parse failed: ${answer.stderr.trim()}`);
  const [own = '', up = ''] = answer.stdout.split('\n');
  return { root: resolve(cwd, up), gitFolders: gitFoldersAt(own) };
}

/** The usual layouts, a `.git` folder or file at or above `cwd`, cost no git process. */
function locateByFiles(cwd: string, env: Surroundings['env']): Location | undefined {
  if (env.GIT_WORK_TREE || env.GIT_CEILING_DIRECTORIES) return undefined;
  const root = nearestWith('.git', cwd);
  if (!root) return undefined;
  const gitFolders = gitFoldersAt(join(root, '.git'));
  const isOverridden = env.GIT_DIR && resolve(cwd, env.GIT_DIR) !== gitFolders.own;
  return existsSync(join(gitFolders.own, 'HEAD')) && !isOverridden
    ? { root, gitFolders }
    : undefined;
}

/** The top of the work tree or, outside git, the nearest folder with a `.handoff/`. */
export async function locate(cwd: string, surroundings: Surroundings): Promise<Location> {
  const inGit = locateByFiles(cwd, surroundings.env) ?? (await askGit(cwd, surroundings));
  return inGit ?? { root: nearestWith(HANDOFF_FOLDER, cwd) ?? cwd, gitFolders: undefined };
}
