import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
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

interface WorkTree {
  /** The top of the work tree. */
  top: string;
  /** Undefined outside git. */
  gitFolders: GitFolders | undefined;
}

export interface Location extends WorkTree {
  /** The folder that holds the journal: the top, or a package below it with a `.handoff/` of its own. */
  root: string;
  /** Where the user stands. */
  callerFolder: string;
}

/** Looks in `folder` and above it, as far as `last`. */
function nearestWith(name: string, folder: string, last?: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  const isLast = folder === last || dirname(folder) === folder;
  return isLast ? undefined : nearestWith(name, dirname(folder), last);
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
async function askGit(cwd: string, surroundings: Surroundings): Promise<WorkTree | undefined> {
  const question = ['rev-parse', '--absolute-git-dir', '--show-cdup'];
  // Without git itself, the journal's commands still work on a plain folder.
  const answer = await runGit(cwd, question, surroundings, { env: { LC_ALL: 'C' } }).catch(
    () => undefined,
  );
  if (!answer || answer.stderr.includes('not a git repository (or any')) return undefined;
  if (answer.code !== 0) throw new GitError(`git rev-parse failed: ${answer.stderr.trim()}`);
  const [own = '', up = ''] = answer.stdout.split('\n');
  return { top: resolve(cwd, up), gitFolders: gitFoldersAt(own) };
}

/** The usual layouts, a `.git` folder or file at or above `cwd`, cost no git process. */
function locateByFiles(cwd: string, env: Surroundings['env']): WorkTree | undefined {
  if (env.GIT_WORK_TREE || env.GIT_CEILING_DIRECTORIES) return undefined;
  const top = nearestWith('.git', cwd);
  if (!top) return undefined;
  const gitFolders = gitFoldersAt(join(top, '.git'));
  const isOverridden = env.GIT_DIR && resolve(cwd, env.GIT_DIR) !== gitFolders.own;
  return existsSync(join(gitFolders.own, 'HEAD')) && !isOverridden
    ? { top, gitFolders }
    : undefined;
}

/** The nearest journal at or above the user's folder, within the work tree, and else the top of the work tree. */
export async function locate(cwd: string, surroundings: Surroundings): Promise<Location> {
  // Git starts an alias at the top of the work tree, so hooks/alias passes the user's folder on.
  const callerFolder = resolve(cwd, surroundings.env.HANDOFF_CALLER_FOLDER ?? '');
  const workTree = locateByFiles(cwd, surroundings.env) ?? (await askGit(cwd, surroundings));
  const nearest = nearestWith(HANDOFF_FOLDER, callerFolder, workTree?.top);
  if (!workTree)
    return { top: nearest ?? cwd, root: nearest ?? cwd, callerFolder, gitFolders: undefined };
  const isInside = nearest?.startsWith(workTree.top + sep);
  return { ...workTree, root: nearest && isInside ? nearest : workTree.top, callerFolder };
}
