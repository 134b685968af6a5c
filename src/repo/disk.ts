import { readFileSync } from 'node:fs';
import { memoize } from '../core/collections.js';
import { splitPath } from '../core/layout.js';
import { symbolicLink } from '../core/limits.js';
import type { Snapshot } from '../core/snapshot.js';
import { readPlainFile, statOf, unlessMissing } from './files.js';
import { type ScanAhead, scanAhead } from './scan-ahead.js';
import { itemsOf, readableIn, type Scan, scanFolder, versionOf } from './stamps.js';

/** With fewer files to look at, starting a second thread costs more than it saves. */
const FILES_WORTH_A_THREAD = 20_000;

/** The files under `root`, as they are when each folder is first looked at. */
export function diskSnapshot(root: string): Snapshot {
  const scans = new Map<string, Scan>();
  const readable = new Map<string, Set<string>>();
  const folders = new Map([['', true]]);
  let ahead: ScanAhead | undefined;

  function isFolder(path: string): boolean {
    return memoize(folders, path, () => {
      const stats = isFolder(splitPath(path)[0]) ? statOf(`${root}/${path}`) : undefined;
      if (stats?.isSymbolicLink()) throw symbolicLink(path);
      return stats?.isDirectory() ?? false;
    });
  }

  const scan = (folder: string): Scan => memoize(scans, folder, () => scanFolder(`${root}/${folder}`));

  /** A large folder's later siblings are about to be asked for, and are likely as large. */
  async function lookAhead(folder: string): Promise<void> {
    const [parent, own] = splitPath(folder);
    const siblings = scans.get(parent);
    if (ahead || !siblings || scan(folder).names.length * siblings.names.length < FILES_WORTH_A_THREAD) return;
    const later = itemsOf(siblings).filter(({ kind, name }) => kind === 'folder' && name > own).map(({ name }) => `${root}/${parent}/${name}`);
    if (later.length > 1) ahead = await scanAhead(later.sort());
  }

  return {
    family: 'disk',
    async version(folder) {
      if (!isFolder(folder)) return undefined;
      const reported = scans.has(folder) ? undefined : ahead?.(`${root}/${folder}`);
      if (reported) return reported;
      await lookAhead(folder);
      return versionOf(scan(folder));
    },
    list: async (folder) => (isFolder(folder) ? itemsOf(scan(folder)) : []),
    async read(path) {
      const [folder, name] = splitPath(path);
      const known = scans.get(folder);
      // The scan has just checked what `readPlainFile` would.
      if (known && memoize(readable, folder, () => readableIn(known)).has(name)) return unlessMissing(() => readFileSync(`${root}/${path}`));
      return isFolder(folder) ? readPlainFile(root, path) : undefined;
    },
  };
}
