import { hashOf } from './hash.js';
import { type FolderItem, type Snapshot, UNSTORED } from './snapshot.js';

/** `base` with some files replaced, added or (as undefined) removed. */
export function overlay(base: Snapshot, files: ReadonlyMap<string, Buffer | undefined>): Snapshot {
  // For each folder on the way to a replaced file: the items that differ from the base's.
  const patches = new Map<string, Map<string, FolderItem | undefined>>();
  for (const [path, bytes] of files) {
    const names = path.split('/');
    const version = bytes ? hashOf(bytes) : 'removed';
    names.forEach((name, depth) => {
      const folder = names.slice(0, depth).join('/');
      const patch = patches.get(folder) ?? new Map<string, FolderItem | undefined>();
      patches.set(folder, patch);
      if (depth === names.length - 1) patch.set(name, bytes && { name, kind: 'file', version });
      else
        patch.set(name, {
          name,
          kind: 'folder',
          version: hashOf(`${patch.get(name)?.version} ${path} ${version}`),
        });
    });
  }

  async function version(folder: string): Promise<string | undefined> {
    const [original, patch] = [await base.version(folder), patches.get(folder)];
    return patch ? UNSTORED + hashOf(JSON.stringify([original, ...patch])) : original;
  }

  async function list(folder: string): Promise<FolderItem[]> {
    const [items, patch] = [await base.list(folder), patches.get(folder)];
    if (!patch) return items;
    const originals = new Map(items.map((item) => [item.name, item.version]));
    const replaced = [...patch.values()].flatMap((item) =>
      item
        ? [
            item.kind === 'folder'
              ? { ...item, version: `${originals.get(item.name)}+${item.version}` }
              : item,
          ]
        : [],
    );
    return [...items.filter((item) => !patch.has(item.name)), ...replaced];
  }

  return {
    family: base.family,
    version,
    list,
    read: async (path) => (files.has(path) ? files.get(path) : base.read(path)),
  };
}
