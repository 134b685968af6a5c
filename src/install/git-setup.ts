import type { Repository } from '../repo/repository.js';
import { GitConfig } from './git-config.js';
import { findHooksFolder, type HooksFolder, isShared } from './hooks-folder.js';
import { hasOldPrek } from './prek.js';

/** How git is set up here, as far as it decides where the hooks go. */
export interface GitSetup {
  config: GitConfig;
  folder: HooksFolder;
  /** No tracked file may change. */
  localOnly: boolean;
  hasOldPrek: boolean;
}

export async function readGitSetup(repo: Repository, localOnly = false): Promise<GitSetup> {
  const config = await GitConfig.open(repo);
  const folder = await findHooksFolder(repo);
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
