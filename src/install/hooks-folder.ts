import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { hooksPath } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';

export interface HooksFolder {
  /** Where git looks for hook files, with links resolved. */
  path: string;
  /** `private` is inside the git directory; `tracked` and `husky` are in the work tree, and so shared with the team. */
  kind: 'private' | 'tracked' | 'husky' | 'outside';
}

function resolved(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(resolved(dirname(path)), basename(path));
}

function isBelow(folder: string, path: string): boolean {
  const way = relative(resolved(folder), path);
  return way !== '' && !/^\.\.(?:[\\/]|$)/.test(way) && !isAbsolute(way);
}

export function describeFolder(repo: Repository, folder: string): HooksFolder {
  const path = resolved(folder);
  const { common } = repo.gitFolders;
  if (isBelow(common, path)) return { path, kind: 'private' };
  const roots = [repo.root, ...(basename(common) === '.git' ? [dirname(common)] : [])];
  if (!roots.some((root) => isBelow(root, path))) return { path, kind: 'outside' };
  // husky points git at `<folder>/_`, which it regenerates, and runs `<folder>/<hook>` from there.
  return { path, kind: basename(path) === '_' ? 'husky' : 'tracked' };
}

export async function findHooksFolder(repo: Repository): Promise<HooksFolder> {
  return describeFolder(repo, await hooksPath(repo));
}
