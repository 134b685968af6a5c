import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { configValue } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';
import { rawTextOf } from './block-files.js';
import { type GitSetup, mayWriteTo } from './git-setup.js';
import { shimIn } from './shim.js';

/** Whether git-lfs is in use and runs only because our shim calls it. */
export async function lfsDependsOnShim(repo: Repository, setup: GitSetup): Promise<boolean> {
  if (!mayWriteTo(setup.folder, setup)) return false;
  const shim = shimIn(rawTextOf(join(setup.folder.path, 'pre-push')));
  if (shim?.role !== 'owner') return false;
  const hasObjects = existsSync(join(repo.gitFolders.common, 'lfs', 'objects'));
  return hasObjects || (await configValue(repo, 'lfs.storage')) !== undefined;
}
