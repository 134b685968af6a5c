import { Cache } from '../cache/cache.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { statOf } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { isSwitchedOn } from '../repo/surroundings.js';

/** Tells someone who uses the journal in a clone without the install, once, what they are missing. */
export function noteMissingInstall(repo: Repository): void {
  if (isSwitchedOn(repo.env.CI)) return;
  // The hooks serve only a journal at the top of a work tree.
  if (!repo.inGit || repo.prefix || !statOf(`${repo.root}/${HANDOFF_FOLDER}`)) return;
  const notices = new Cache(repo, 'notice');
  if (notices.read('install')) return;
  repo.listener.note(
    'the hooks are not installed in this clone, so commits will not update HANDOFF.md; run `git handoff install`',
  );
  notices.write('install', true);
}
