import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { hooksPath } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';

export interface HooksFolder {
  /** Where git looks for hook files, with links resolved. */
  path: string;
  /**
   * `private` is inside the git directory. `tracked` and `husky` are in the work tree, and so shared
   * with the team. With `off`, core.hooksPath names no folder, and git runs no hook file.
   */
  kind: 'private' | 'tracked' | 'husky' | 'outside' | 'off';
}

function resolved(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(resolved(dirname(path)), basename(path));
}

/** The way from `root` to `file` as git writes it, with slashes on Windows too. */
export function gitPathOf(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

export function isBelow(folder: string, path: string): boolean {
  const way = relative(resolved(folder), path);
  const leadsUp = /^\.\.(?:[\\/]|$)/.test(way);
  return way !== '' && !leadsUp && !isAbsolute(way);
}

/** From a linked worktree, an absolute core.hooksPath leads into the primary one. */
function isInWorkTree(repo: Repository, path: string): boolean {
  const { common } = repo.gitFolders;
  const isInPrimary = basename(common) === '.git' && isBelow(dirname(common), path);
  return isInPrimary || isBelow(repo.root, path);
}

export function describeFolder(repo: Repository, folder: string): HooksFolder {
  const path = resolved(folder);
  if (isBelow(repo.gitFolders.common, path)) return { path, kind: 'private' };
  if (!isInWorkTree(repo, path)) return { path, kind: 'outside' };
  return { path, kind: basename(path) === '_' ? 'husky' : 'tracked' };
}

export async function findHooksFolder(repo: Repository): Promise<HooksFolder> {
  const path = await hooksPath(repo);
  return path === undefined ? { path: '', kind: 'off' } : describeFolder(repo, path);
}

/** Where the user's hooks are. husky points git at `<folder>/_`, which it regenerates, and runs `<folder>/<hook>`. */
export function scriptsFolderOf({ kind, path }: HooksFolder): string {
  return kind === 'husky' ? dirname(path) : path;
}

export function isShared({ kind }: HooksFolder): boolean {
  return kind === 'tracked' || kind === 'husky';
}
