import { randomBytes } from 'node:crypto';
import { memoize } from '../core/collections.js';
import { splitPath } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import type { JournalEvent } from '../journal/event.js';
import { batchPathOf } from '../journal/naming.js';

/**
 * Returns the function that gives each new event its file. Where two clones could choose one name,
 * and so stop each other's pull or merge, a new file gets a random suffix.
 */
export function batchChooser(
  working: Snapshot,
  isShared: () => Promise<boolean>,
): (event: JournalEvent) => Promise<string> {
  const chosen = new Map<string, Promise<string>>();
  let needsSuffix: Promise<boolean> | undefined;

  async function choose(plainPath: string): Promise<string> {
    const [folder, plainName] = splitPath(plainPath);
    const stem = plainName.replace(/\.jsonl$/, '-');
    // The name holds the commit that HEAD is, so a file that has it was written since that commit.
    const begun = (await working.list(folder)).find(
      ({ name }) => name.startsWith(stem) && /^[0-9a-f]{6}\.jsonl$/.test(name.slice(stem.length)),
    );
    if (begun) return `${folder}/${begun.name}`;
    needsSuffix ??= isShared();
    return (await needsSuffix)
      ? `${folder}/${stem}${randomBytes(3).toString('hex')}.jsonl`
      : plainPath;
  }

  return (event) => {
    const plainPath = batchPathOf(event);
    return memoize(chosen, plainPath, () => choose(plainPath));
  };
}
