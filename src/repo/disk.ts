import { readFileSync } from 'node:fs';
import { memoize } from '../core/collections.js';
import { splitPath } from '../core/layout.js';
import { symbolicLink } from '../core/limits.js';
import type { Snapshot } from '../core/snapshot.js';
import { readPlainFile, statOf, unlessMissing } from './files.js';
import { type ScanAhead, scanAhead } from './scan-ahead.js';
import { itemsOf, readableIn, type FolderScan, scanFolder, versionOf } from './folder-scan.js';

/** With fewer files to look at, starting a second thread costs more than it saves. */
const FILES_WORTH_A_THREAD = 20_000;

/** The files under `root`, read as they are asked for. */
export function diskSnapshot(root: string): Snapshot {
  const listed = new Map<string, FolderScan>();
  const subfolders = new Map<string, string[]>();
  const readable = new Map<string, Set<string>>();
  const folders = new Map([['', true]]);
  let latest: { folder: string; scan: FolderScan } | undefined;
  let ahead: ScanAhead | undefined;

  function isFolder(path: string): boolean {
    return memoize(folders, path, () => {
      const stats = isFolder(splitPath(path)[0]) ? statOf(`${root}/${path}`) : undefined;
      if (stats?.isSymbolicLink()) throw symbolicLink(path);
      return stats?.isDirectory() ?? false;
    });
  }

  /** The kernel resolves a short path faster, which shows over thousands of files. */
  const scan = (folder: string): FolderScan =>
    scanFolder(process.cwd() === root ? folder : `${root}/${folder}`);

  /** A large folder's later siblings are about to be asked for, and are likely as large. */
  async function lookAhead(folder: string, size: number): Promise<void> {
    const [parent, own] = splitPath(folder);
    const siblings = subfolders.get(parent) ?? [];
    if (ahead || size * siblings.length < FILES_WORTH_A_THREAD) return;
    const later = siblings.filter((name) => name > own).map((name) => `${root}/${parent}/${name}`);
    if (later.length > 1) ahead = await scanAhead(later.sort());
  }

  return {
    family: 'disk',
    async version(folder) {
      if (!isFolder(folder)) return undefined;
      const reported = ahead?.(`${root}/${folder}`);
      if (reported) return reported;
      // Most folders are never listed, and holding on to their scans would keep the garbage collector busy.
      const current = listed.get(folder) ?? scan(folder);
      latest = { folder, scan: current };
      subfolders.set(folder, current.subfolders);
      for (const name of current.subfolders) folders.set(`${folder}/${name}`, true);
      await lookAhead(folder, current.names.length);
      return versionOf(current);
    },
    list: async (folder) =>
      isFolder(folder)
        ? itemsOf(
            memoize(listed, folder, () => (latest?.folder === folder ? latest.scan : scan(folder))),
          )
        : [],
    async read(path) {
      const [folder, name] = splitPath(path);
      const known = listed.get(folder);
      // The scan has just checked what `readPlainFile` would.
      if (known && memoize(readable, folder, () => readableIn(known)).has(name))
        return unlessMissing(() => readFileSync(`${root}/${path}`));
      return isFolder(folder) ? readPlainFile(root, path) : undefined;
    },
  };
}
