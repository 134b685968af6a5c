// Takes our shims out of a hooks folder, wherever other tools have moved them.
import { join, relative } from 'node:path';
import { HOOKS, type HookName } from '../core/hook-table.js';
import type { Repository } from '../repo/repository.js';
import { copyName, SAVED_FOLDER } from '../repo/saved-copies.js';
import { hookTopic } from './add-shims.js';
import { withBlock, withoutBlock } from './blocks.js';
import { Draft, plainFile } from './draft.js';
import { findShims, repeatsHookFile, runsLegacyHook, type ShimFile } from './find-shims.js';
import { finishDraft, keptVersionsOf } from './kept-hooks.js';
import { isLefthookBackup } from './lefthook.js';
import { callsLfs, interpreterLineFor, isOnlyShim, lfsCallText } from './shim.js';
import type { Step } from './steps.js';

interface Removal {
  repo: Repository;
  draft: Draft;
  folder: string;
  hook: HookName;
  usesLfs: boolean;
}

/** Moves a hook that can no longer run to where nothing overwrites it. */
function saveHook({ repo, draft, hook }: Removal, path: string): void {
  const bytes = Buffer.from(draft.get(path)?.text ?? '', 'latin1');
  const saved = join(repo.gitFolders.common, SAVED_FOLDER, copyName(hook, bytes));
  const detail = `saved as ${relative(repo.root, saved)}`;
  draft.move(path, saved, { topic: `a displaced ${hook} hook`, detail });
}

/** A tool that renamed our file may call it without looking whether it is there. */
function mayBeMissed({ draft, folder, hook }: Removal, path: string): boolean {
  const hookFile = join(folder, hook);
  if (path === hookFile || isLefthookBackup(path)) return false;
  return draft.get(hookFile) !== undefined && !runsLegacyHook(draft.textOf(hookFile));
}

function removeShim(removal: Removal, { path, role, kept }: ShimFile): void {
  const { draft, folder, hook } = removal;
  const reason = { topic: hookTopic(hook) };
  const hookFile = join(folder, hook);
  const rest = withoutBlock(draft.textOf(path));
  const mode = draft.get(path)?.mode ?? 0o755;
  const isOurFile = role === 'owner' || role === 'stand-in';
  const isEmpty = rest === '' || (isOurFile && isOnlyShim(rest));
  // git-lfs writes its hook anew only where git's own file is missing.
  const leavesRoom = path === hookFile && isEmpty;
  const text = draft.textOf(path);
  if (removal.usesLfs && callsLfs(text) && !leavesRoom && !isLefthookBackup(path))
    return draft.set(path, plainFile(withBlock(text, lfsCallText(hook), 'top'), mode), reason);
  draft.set(path, plainFile(rest, mode), reason);

  if (kept && !repeatsHookFile(draft, kept, hookFile)) {
    // Lines added to a stand-in cannot join a hook in another language.
    if (!isOnlyShim(rest)) saveHook(removal, path);
    draft.move(kept, path, reason);
  } else if (isEmpty || repeatsHookFile(draft, path, hookFile)) {
    const doesNothing = plainFile(interpreterLineFor(path), mode);
    draft.set(path, mayBeMissed(removal, path) ? doesNothing : undefined, reason);
  }
}

/** A kept hook whose stand-in is gone returns to its place, unless another hook has taken that. */
function settleOrphans(removal: Removal): void {
  const { draft, folder, hook } = removal;
  const reason = { topic: hookTopic(hook) };
  const hookFile = join(folder, hook);
  for (const kept of keptVersionsOf(draft, folder, hook)) {
    if (!draft.get(hookFile)) draft.move(kept, hookFile, reason);
    else if (repeatsHookFile(draft, kept, hookFile)) draft.set(kept, undefined, reason);
    else saveHook(removal, kept);
  }
}

export function planShimRemoval(repo: Repository, folder: string, usesLfs: boolean): Step[] {
  const draft = new Draft();
  for (const hook of HOOKS) {
    const removal = { repo, draft, folder, hook, usesLfs };
    for (const shim of findShims(repo, draft, folder, hook)) removeShim(removal, shim);
    settleOrphans(removal);
  }
  return finishDraft(draft, folder);
}
