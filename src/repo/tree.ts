// Snapshots of what git has stored.
import { memoize } from '../core/collections.js';
import { GitError } from '../core/errors.js';
import { splitPath } from '../core/layout.js';
import { symbolicLink, tooLarge } from '../core/limits.js';
import { type FolderItem, OBJECT_FAMILY, type Snapshot } from '../core/snapshot.js';
import type { GitObject } from './cat-file-parser.js';
import type { FileChange } from './commits.js';
import { fetchJournalOf, isPartialClone, missingBlobs } from './partial-clone.js';
import { requireRevision } from './refs.js';
import type { Repository } from './repository.js';

type Listing = Map<string, FolderItem>;
type BlobReader = (oid: string, path: string) => Promise<Buffer | undefined>;
/** Parsed trees by object id. Snapshots of neighbouring commits share one, and so read each tree once. */
export type TreeMemo = Map<string, Promise<Listing>>;

/** By the first two digits of the mode. A submodule has none. */
const KIND_OF_MODE: Record<string, FolderItem['kind'] | undefined> = {
  40: 'folder',
  10: 'file',
  12: 'link',
};

/** A tree object is a run of `<octal mode> <name>\0<binary object id>`. */
function parseTree({ oid, bytes = Buffer.alloc(0) }: GitObject): Listing {
  const oidLength = oid.length / 2;
  const items: Listing = new Map();
  let start = 0;
  while (start < bytes.length) {
    const nameStart = bytes.indexOf(0x20, start) + 1;
    const nameEnd = bytes.indexOf(0, nameStart);
    const end = nameEnd + 1 + oidLength;
    const kind = KIND_OF_MODE[bytes.toString('latin1', start, start + 2)];
    const name = bytes.toString('utf8', nameStart, nameEnd);
    if (kind) items.set(name, { name, kind, version: bytes.toString('hex', nameEnd + 1, end) });
    start = end;
  }
  return items;
}

async function requireObject(repo: Repository, oid: string, path: string): Promise<GitObject> {
  const object = await repo.objects.read(oid);
  if (object) return object;
  throw new GitError(`${path}: git lacks its object ${oid}; run \`git fetch\` or \`git fsck\``);
}

export async function readBlob(repo: Repository, oid: string, path: string): Promise<Buffer> {
  const { bytes } = await requireObject(repo, oid, path);
  if (!bytes) throw tooLarge(path);
  return bytes;
}

/** A hook fetches nothing old, so to it an old file that a partial clone lacks reads as missing. */
export async function readPastBlob(
  repo: Repository,
  oid: string,
  path: string,
): Promise<Buffer | undefined> {
  const mayBeOutOfReach = repo.isInHook && isPartialClone(repo);
  if (mayBeOutOfReach && (await missingBlobs(repo, [oid])).length > 0) return undefined;
  return readBlob(repo, oid, path);
}

function snapshotOfTree(
  repo: Repository,
  revision: string | undefined,
  memo: TreeMemo,
  readFile: BlobReader,
): Snapshot {
  const listings = new Map<string, Promise<Listing>>();

  async function itemAt(path: string): Promise<FolderItem | undefined> {
    const [folder, name] = splitPath(path);
    const item = (await listingOf(folder)).get(name);
    if (item?.kind === 'link') throw symbolicLink(path);
    return item;
  }

  async function version(folder: string): Promise<string | undefined> {
    const item = await itemAt(folder);
    return item?.kind === 'folder' ? item.version : undefined;
  }

  async function readRoot(): Promise<Listing> {
    const inPackage = repo.prefix && `:${repo.prefix}`;
    const tree = revision ? await repo.objects.read(`${revision}^{tree}${inPackage}`) : undefined;
    return tree ? parseTree(tree) : new Map();
  }

  async function readListing(folder: string): Promise<Listing> {
    if (folder === '') return memoize(memo, revision ?? '', readRoot);
    const oid = await version(folder);
    if (!oid) return new Map();
    return memoize(memo, oid, async () => parseTree(await requireObject(repo, oid, folder)));
  }

  function listingOf(folder: string): Promise<Listing> {
    return memoize(listings, folder, () => readListing(folder));
  }

  return {
    family: OBJECT_FAMILY,
    version,
    list: async (folder) => [...(await listingOf(folder)).values()],
    async read(path) {
      const item = await itemAt(path);
      return item?.kind === 'file' ? readFile(item.version, path) : undefined;
    },
  };
}

/**
 * The tree of a commit or a tree id. With no revision, or an unborn `HEAD`, it is empty.
 * In a partial clone, the first read of a file fetches the whole journal.
 */
export function treeSnapshot(
  repo: Repository,
  revision: string | undefined,
  memo: TreeMemo = new Map(),
): Snapshot {
  let fetching: Promise<void> | undefined;
  return snapshotOfTree(repo, revision, memo, async (oid, path) => {
    if (revision && isPartialClone(repo)) {
      fetching ??= fetchJournalOf(repo, revision);
      await fetching;
    }
    return readBlob(repo, oid, path);
  });
}

/** The tree of a commit that is only looked at for what happened before. */
export function pastSnapshot(
  repo: Repository,
  revision: string | undefined,
  memo: TreeMemo = new Map(),
): Snapshot {
  return snapshotOfTree(repo, revision, memo, (oid, path) => readPastBlob(repo, oid, path));
}

/** The snapshot of a revision that a user named. */
export async function revisionSnapshot(repo: Repository, revision: string): Promise<Snapshot> {
  return treeSnapshot(repo, await requireRevision(repo, revision, 'tree'));
}

/** Just these files, given by object id. A folder's version is the ids of the files in it. */
function blobSnapshot(repo: Repository, oids: ReadonlyMap<string, string>): Snapshot {
  const listings = new Map<string, Listing>();

  function enter(path: string, kind: FolderItem['kind'], oid: string): void {
    const [folder, name] = splitPath(path);
    const listing = memoize(listings, folder, () => new Map());
    const earlierFiles = listing.get(name)?.version ?? '';
    listing.set(name, { name, kind, version: earlierFiles + oid });
    if (folder !== '') enter(folder, 'folder', oid);
  }
  for (const [path, oid] of oids) enter(path, 'file', oid);

  return {
    family: OBJECT_FAMILY,
    async version(path) {
      const [folder, name] = splitPath(path);
      return listings.get(folder)?.get(name)?.version;
    },
    list: async (folder) => [...(listings.get(folder)?.values() ?? [])],
    async read(path) {
      const oid = oids.get(path);
      return oid ? readPastBlob(repo, oid, path) : undefined;
    },
  };
}

/** Just the changed files, as they were in the first parent and as they are. */
export function changeSnapshots(
  repo: Repository,
  files: readonly FileChange[],
): [before: Snapshot, after: Snapshot] {
  const oldOids = new Map<string, string>();
  const newOids = new Map<string, string>();
  for (const { path, before, after } of files) {
    if (before[0]) oldOids.set(path, before[0]);
    if (after) newOids.set(path, after);
  }
  return [blobSnapshot(repo, oldOids), blobSnapshot(repo, newOids)];
}
