import { memoize } from './collections.js';
import { hashOf } from './hash.js';
import { splitPath } from './layout.js';
import { type FolderItem, type Snapshot, UNSTORED } from './snapshot.js';

/** Paths with their new content. Undefined removes a file. */
export type FileEdits = Map<string, Buffer | undefined>;

/** The items of one folder that differ from the base's, by name. */
type Patch = Map<string, FolderItem | undefined>;

/** A patch for each folder on the way to an edited file. */
function patchesFor(files: ReadonlyMap<string, Buffer | undefined>): Map<string, Patch> {
  const patches = new Map<string, Patch>();
  const patchOf = (folder: string): Patch => memoize(patches, folder, () => new Map());
  for (const [path, bytes] of files) {
    const version = bytes ? hashOf(bytes) : 'removed';
    let [folder, name] = splitPath(path);
    patchOf(folder).set(name, bytes && { name, kind: 'file', version });
    while (folder !== '') {
      [folder, name] = splitPath(folder);
      const earlierEdits = patchOf(folder).get(name)?.version;
      patchOf(folder).set(name, {
        name,
        kind: 'folder',
        version: hashOf(`${earlierEdits} ${path} ${version}`),
      });
    }
  }
  return patches;
}

/** `base` with some files replaced, added or removed. */
export function overlay(base: Snapshot, files: ReadonlyMap<string, Buffer | undefined>): Snapshot {
  const patches = patchesFor(files);

  async function version(folder: string): Promise<string | undefined> {
    const original = await base.version(folder);
    const patch = patches.get(folder);
    return patch ? UNSTORED + hashOf(JSON.stringify([original, ...patch])) : original;
  }

  async function list(folder: string): Promise<FolderItem[]> {
    const originals = await base.list(folder);
    const patch = patches.get(folder);
    if (!patch) return originals;
    const originalVersions = new Map(originals.map((item) => [item.name, item.version]));
    const items = originals.filter((item) => !patch.has(item.name));
    for (const item of patch.values()) {
      if (item?.kind === 'folder')
        items.push({ ...item, version: `${originalVersions.get(item.name)}+${item.version}` });
      else if (item) items.push(item);
    }
    return items;
  }

  async function read(path: string): Promise<Buffer | undefined> {
    return files.has(path) ? files.get(path) : base.read(path);
  }

  return { family: base.family, version, list, read };
}
