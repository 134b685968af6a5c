import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { memoize } from '../core/collections.js';
import { STATE_FILES } from '../core/hook-table.js';
import { splitPath } from '../core/layout.js';
import type { JournalEvent } from '../journal/event.js';
import { batchPathOf } from '../journal/naming.js';
import { statOf, unlessMissing } from '../repo/files.js';
import { isPositionShared } from '../repo/head.js';
import { mayBeIgnoredByName } from '../repo/ignore-files.js';
import { adviceOnRule, ignoreRulesFor } from '../repo/left-behind.js';
import { remembered } from '../repo/remembered.js';
import type { Repository } from '../repo/repository.js';
import { siblingRoots } from '../repo/worktrees.js';

const COMMIT_IN_NAME = /-[0-9a-f]{12}(?=(?:-[0-9a-f]{6})?\.jsonl$)/;

/** If either copy of a file that two branches have were to grow, a host could not merge them. */
function isAlsoElsewhere(repo: Repository, path: string): boolean {
  if (remembered(repo, STATE_FILES.copied).has(path)) return true;
  return siblingRoots(repo).some((root) => statOf(join(root, path)));
}

/** A rule such as `*secret*` would hide every event of the branch `rotate-secrets`, so those get a name without words. */
async function seenByGit(repo: Repository, path: string): Promise<string> {
  if (!mayBeIgnoredByName(repo, path)) return path;
  const upToDay = /^.*\/\d{8}Z/.exec(path)?.[0];
  const commit = COMMIT_IN_NAME.exec(path)?.[0] ?? '';
  const wordless = `${upToDay}${commit}-${randomBytes(3).toString('hex')}.jsonl`;
  const [rule, second] = await ignoreRulesFor(repo, [path, wordless]);
  if (rule?.path !== path || rule.isMeant) return path;
  if (!second) return wordless;
  repo.listener.note(adviceOnRule(rule, 'this event'));
  return path;
}

/**
 * Returns the function that gives each new event its file. Where two clones could choose one name,
 * and so stop each other's pull or merge, a new file gets a random suffix.
 */
export function batchChooser(repo: Repository): (event: JournalEvent) => Promise<string> {
  const chosen = new Map<string, Promise<string>>();
  const namesByFolder = new Map<string, string[]>();
  let needsSuffix: Promise<boolean> | undefined;

  async function choose(plainPath: string): Promise<string> {
    const [folder, plainName] = splitPath(plainPath);
    const stem = plainName.replace(/\.jsonl$/, '-');
    const hasSuffix = (name: string): boolean =>
      name.startsWith(stem) && /^[0-9a-f]{6}\.jsonl$/.test(name.slice(stem.length));
    const names = memoize(
      namesByFolder,
      folder,
      () => unlessMissing(() => readdirSync(join(repo.root, folder))) ?? [],
    );
    // The name holds the commit that HEAD is, so a file that has it was written since that commit.
    const begun = names
      .filter(hasSuffix)
      .find((name) => !isAlsoElsewhere(repo, `${folder}/${name}`));
    if (begun) return `${folder}/${begun}`;
    needsSuffix ??= isPositionShared(repo);
    const isPlainFree = !(await needsSuffix) && !isAlsoElsewhere(repo, plainPath);
    if (isPlainFree && names.includes(plainName)) return plainPath;
    const suffix = randomBytes(3).toString('hex');
    return seenByGit(repo, isPlainFree ? plainPath : `${folder}/${stem}${suffix}.jsonl`);
  }

  return (event) => {
    const plainPath = batchPathOf(event);
    return memoize(chosen, plainPath, () => choose(plainPath));
  };
}
