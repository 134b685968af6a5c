import { UnreadableFile } from './errors.js';
import { HANDOFF_FOLDER, splitPath } from './layout.js';

export interface FolderItem {
  name: string;
  kind: 'file' | 'folder' | 'link';
  /** Equal versions mean equal content. Different versions prove nothing. */
  version: string;
}

/** Starts the version of a folder whose content is not stored anywhere, and so is not worth caching. */
export const UNSTORED = 'unstored ';

/** The family of snapshots whose versions are git's object ids. */
export const OBJECT_FAMILY = 'objects';

/** A read-only view of files: the working tree, the index, a commit, or a merge that is not written yet. */
export interface Snapshot {
  /** Snapshots of one family hold mostly the same files under the same versions, so they share a cache. */
  readonly family: string;
  /** Changes whenever anything directly in the folder does. Cheaper than `list`. */
  version(folder: string): Promise<string | undefined>;
  /** Empty for a missing folder. */
  list(folder: string): Promise<FolderItem[]>;
  /** Undefined for a missing file. Rejects with `UnreadableFile` for a link or a file past the size limit. */
  read(path: string): Promise<Buffer | undefined>;
}

/** The two sides of a commit, a merge or a rebase. */
export type SnapshotPair = Record<'before' | 'after', Snapshot>;

/** For callers to whom an unreadable file is as good as none, because another check reports it. */
export function ignoreUnreadable(error: unknown): undefined {
  if (error instanceof UnreadableFile) return undefined;
  throw error;
}

export function readIfReadable(snapshot: Snapshot, path: string): Promise<Buffer | undefined> {
  return snapshot.read(path).catch(ignoreUnreadable);
}

export async function hasHandoffFolder(snapshot: Snapshot): Promise<boolean> {
  return (await snapshot.version(HANDOFF_FOLDER)) !== undefined;
}

export async function itemsByName(
  snapshot: Snapshot,
  folder: string,
): Promise<Map<string, FolderItem>> {
  const items = (await snapshot.list(folder).catch(ignoreUnreadable)) ?? [];
  return new Map(items.map((item) => [item.name, item]));
}

async function versionAt(snapshot: Snapshot, path: string): Promise<string | undefined> {
  const [folder, name] = splitPath(path);
  const items = await snapshot.list(folder).catch(ignoreUnreadable);
  return items?.find((item) => item.name === name)?.version;
}

/** False where the file or folder is surely the same in both, or in neither. */
export async function mayDiffer(before: Snapshot, after: Snapshot, path: string): Promise<boolean> {
  return (await versionAt(before, path)) !== (await versionAt(after, path));
}

export async function filesUnder(snapshot: Snapshot, folder: string): Promise<string[]> {
  const items = [...(await itemsByName(snapshot, folder)).values()];
  const nested = await Promise.all(
    items.map(async ({ name, kind }) =>
      kind === 'folder' ? filesUnder(snapshot, `${folder}/${name}`) : [`${folder}/${name}`],
    ),
  );
  return nested.flat();
}

/** The files under `folder` that were added, removed or may have changed. Folders with equal versions are not entered. */
export async function changedFiles(
  before: Snapshot,
  after: Snapshot,
  folder: string,
): Promise<string[]> {
  const [was, is] = await Promise.all([itemsByName(before, folder), itemsByName(after, folder)]);
  const names = [...is.keys(), ...[...was.keys()].filter((name) => !is.has(name))];
  const differing = names.filter((name) => was.get(name)?.version !== is.get(name)?.version);
  const nested = await Promise.all(
    differing.map(async (name) => {
      const path = `${folder}/${name}`;
      // A name may be a file on one side and a folder on the other.
      const kinds = [was.get(name)?.kind, is.get(name)?.kind];
      const inside = kinds.includes('folder') ? await changedFiles(before, after, path) : [];
      const isFile = kinds.includes('file') || kinds.includes('link');
      return isFile ? [path, ...inside] : inside;
    }),
  );
  return nested.flat();
}
