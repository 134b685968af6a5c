import { statOf } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { GitConfig } from './git-config.js';
import { findHooksFolder, type HooksFolder, isShared, scriptsFolderOf } from './hooks-folder.js';
import { hasOldPrek } from './prek.js';

/** How git is set up here, as far as it decides where the hooks go. */
export interface GitSetup {
  config: GitConfig;
  folder: HooksFolder;
  /** No tracked file may change. */
  localOnly: boolean;
  hasOldPrek: boolean;
}

/** Removing husky from a project leaves core.hooksPath set in each clone, and git then runs no hook file. */
function unlessHuskyIsGone(folder: HooksFolder): HooksFolder {
  const isGone = folder.kind === 'husky' && !statOf(scriptsFolderOf(folder));
  return isGone ? { path: '', kind: 'off' } : folder;
}

export async function readGitSetup(repo: Repository, localOnly = false): Promise<GitSetup> {
  const config = await GitConfig.open(repo);
  const folder = unlessHuskyIsGone(await findHooksFolder(repo));
  return {
    config,
    folder,
    localOnly: localOnly || config.isLocalOnly,
    hasOldPrek: await hasOldPrek(repo, folder),
  };
}

export function mayWriteTo(folder: HooksFolder, { localOnly }: GitSetup): boolean {
  return folder.kind === 'private' || (isShared(folder) && !localOnly);
}
