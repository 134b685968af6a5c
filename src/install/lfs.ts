import { join } from 'node:path';
import { rawTextOf } from './block-files.js';
import { type GitSetup, mayWriteTo } from './git-setup.js';
import { callsLfs } from './shim.js';

/** Whether git's own pre-push file calls git-lfs only through our shim. */
export function standsInForLfs(setup: GitSetup): boolean {
  return (
    mayWriteTo(setup.folder, setup) && callsLfs(rawTextOf(join(setup.folder.path, 'pre-push')))
  );
}
