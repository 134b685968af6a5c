import { memoize } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { splitPath } from '../core/layout.js';
import { symbolicLink, tooLarge } from '../core/limits.js';
import type { FolderItem, Snapshot } from '../core/snapshot.js';
import { OBJECT_FAMILY } from '../cache/cache.js';
import type { FileChange } from './commits.js';
import type { GitObject } from './objects.js';
import { fetchJournalOf, isPartialClone, missingBlobs } from './partial-clone.js';
import type { Repository } from './repository.js';

type Listing = Map<string, FolderItem>;
/** Parsed trees by object id. Snapshots of neighbouring commits share one, and so read each tree once. */
export type TreeMemo = Map<string, Promise<Listing>>;

const KIND_OF_MODE: Record<string, FolderItem['kind'] | undefined> = {
  40: 'folder',
  10: 'file',
  12: 'link',
};

/** A tree object is a run of `<octal mode> <name>\0<binary object id>`. */
function parseTree({ oid, bytes = Buffer.alloc(0) }: GitObject): Listing {
  const items: Listing = new Map();
  for (let at = 0; at < bytes.length;) {
    const [space, end] = [bytes.indexOf(0x20, at), bytes.indexOf(0, at) + 1];
    const [kind, name] = [
      KIND_OF_MODE[bytes.toString('latin1', at, at + 2)],
      bytes.toString('utf8', space + 1, end - 1),
    ];
    at = end + oid.length / 2;
    if (kind) items.set(name, { name, kind, version: bytes.toString('hex', end, at) });
  }
  return items;
}

async function required(repo: Repository, oid: string, path: string): Promise<GitObject> {
  const object = await repo.objects.read(oid);
  if (!object)
    throw new Refusal(`${path}: git lacks its object ${oid}; run \`git fetch\` or \`git fsck\``);
  return object;
}

export async function readBlob(repo: Repository, oid: string, path: string): Promise<Buffer> {
  const { bytes } = await required(repo, oid, path);
  if (!bytes) throw tooLarge(path);
  return bytes;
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

/** A hook fetches nothing old, so to it an old file that a partial clone lacks reads as missing. */
async function readPastBlob(
  repo: Repository,
  oid: string,
  path: string,
): Promise<Buffer | undefined> {
  const isOutOfReach =
    repo.isInHook && isPartialClone(repo) && (await missingBlobs(repo, [oid])).length > 0;
  return isOutOfReach ? undefined : readBlob(repo, oid, path);
}

/** The tree of a commit that is only looked at for what happened before. */
export function pastSnapshot(
  repo: Repository,
  revision: string | undefined,
  memo: TreeMemo = new Map(),
): Snapshot {
  return snapshotOfTree(repo, revision, memo, (oid, path) => readPastBlob(repo, oid, path));
}

function snapshotOfTree(
  repo: Repository,
  revision: string | undefined,
  memo: TreeMemo,
  readFile: (oid: string, path: string) => Promise<Buffer | undefined>,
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

  async function rootListing(): Promise<Listing> {
    const tree = revision ? await repo.objects.read(`${revision}^{tree}`) : undefined;
    return tree ? parseTree(tree) : new Map();
  }

  function listingOf(folder: string): Promise<Listing> {
    return memoize(listings, folder, async () => {
      if (folder === '') return memoize(memo, revision ?? '', rootListing);
      const oid = await version(folder);
      return oid
        ? memoize(memo, oid, async () => parseTree(await required(repo, oid, folder)))
        : new Map();
    });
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

/** Just these files, given by object id. */
function blobSnapshot(repo: Repository, oids: ReadonlyMap<string, string>): Snapshot {
  const listings = new Map<string, Listing>();
  for (const [path, oid] of oids) {
    for (
      let [folder, name] = splitPath(path), kind: FolderItem['kind'] = 'file';
      name;
      [folder, name] = splitPath(folder), kind = 'folder'
    ) {
      const listing = memoize(listings, folder, () => new Map());
      listing.set(name, { name, kind, version: (listing.get(name)?.version ?? '') + oid });
    }
  }
  return {
    family: OBJECT_FAMILY,
    version: async (folder) =>
      listings.get(splitPath(folder)[0])?.get(splitPath(folder)[1])?.version,
    list: async (folder) => [...(listings.get(folder)?.values() ?? [])],
    read: async (path) =>
      oids.has(path) ? readPastBlob(repo, oids.get(path) as string, path) : undefined,
  };
}

/** Just the changed files, as they were in the first parent and as they are. */
export function changeSnapshots(
  repo: Repository,
  files: readonly FileChange[],
): [before: Snapshot, after: Snapshot] {
  const [before, after] = [new Map<string, string>(), new Map<string, string>()];
  for (const {
    path,
    before: [was],
    after: is,
  } of files) {
    if (was) before.set(path, was);
    if (is) after.set(path, is);
  }
  return [blobSnapshot(repo, before), blobSnapshot(repo, after)];
}

export function unknownRevision(revision: string): Refusal {
  return new Refusal(
    `unknown revision "${revision}"; check the name, or fetch it (a shallow clone needs \`git fetch --unshallow\`)`,
  );
}

/** The snapshot of a revision that a user named. */
export async function revisionSnapshot(repo: Repository, revision: string): Promise<Snapshot> {
  const tree =
    repo.gitFolders && !/[\r\n]/.test(revision)
      ? await repo.objects.read(`${revision}^{tree}`)
      : undefined;
  if (!tree) throw unknownRevision(revision);
  return treeSnapshot(repo, tree.oid);
}
