// Which OpenSpec changes a snapshot has.
import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER } from '../core/layout.js';
import { itemsByName, type Snapshot } from '../core/snapshot.js';
import { pathIn } from './packages.js';

/** The folder of one OpenSpec change in one snapshot. */
export interface ChangeFolder {
  snapshot: Snapshot;
  package: string;
  name: string;
  path: string;
  version: string;
}

const DATE_PREFIX = /^\d{4}-\d\d-\d\d-(?=.)/;

const DEEPEST_NESTING = 3;

/** What OpenSpec tells a change by. */
const CHANGE_ITEMS = ['.openspec.yaml', 'proposal.md', 'tasks.md', 'design.md', 'specs'];

async function looksLikeChange({ snapshot, path }: ChangeFolder): Promise<boolean> {
  const items = await itemsByName(snapshot, path);
  return CHANGE_ITEMS.some((name) => items.has(name));
}

/** OpenSpec archives `add-log` as `2026-03-01-add-log`. */
export function withoutDate(name: string): string {
  return name.replace(DATE_PREFIX, '');
}

async function foldersIn(
  snapshot: Snapshot,
  packageFolder: string,
  parent: string,
): Promise<ChangeFolder[]> {
  const folder = pathIn(packageFolder, parent);
  const items = await itemsByName(snapshot, folder);
  return [...items.values()]
    .filter(({ name, kind }) => kind === 'folder' && !name.startsWith('.'))
    .map(({ name, version }) => ({
      snapshot,
      package: packageFolder,
      name,
      path: `${folder}/${name}`,
      version,
    }));
}

export async function activeChanges(
  snapshot: Snapshot,
  packageFolder: string,
): Promise<ChangeFolder[]> {
  const folders = await foldersIn(snapshot, packageFolder, CHANGES_FOLDER);
  return folders.filter(({ name }) => name !== 'archive');
}

/** Whether the folder is no change and has changes up to `depth` levels down, as `mobile/` in `mobile/sign-in/`. */
export async function wrapsChanges(
  folder: ChangeFolder,
  depth = DEEPEST_NESTING,
): Promise<boolean> {
  if (depth === 0 || (await looksLikeChange(folder))) return false;
  for (const inner of await foldersInside(folder)) {
    if ((await looksLikeChange(inner)) || (await wrapsChanges(inner, depth - 1))) return true;
  }
  return false;
}

function foldersInside({
  snapshot,
  package: packageFolder,
  path,
}: ChangeFolder): Promise<ChangeFolder[]> {
  return foldersIn(snapshot, packageFolder, path.slice(pathIn(packageFolder, '').length));
}

/** People sort a long archive into folders such as `2026/`. */
async function unwrapped(folders: readonly ChangeFolder[]): Promise<ChangeFolder[]> {
  const changes: ChangeFolder[] = [];
  for (const folder of folders) {
    const isWrapper = !DATE_PREFIX.test(folder.name) && (await wrapsChanges(folder));
    changes.push(...(isWrapper ? await unwrapped(await foldersInside(folder)) : [folder]));
  }
  return changes;
}

export async function archivedChanges(
  snapshot: Snapshot,
  packageFolder: string,
): Promise<ChangeFolder[]> {
  return unwrapped(await foldersIn(snapshot, packageFolder, ARCHIVED_CHANGES_FOLDER));
}

/** Every name by which a change of the package, active or archived, is known. */
export async function changeNames(snapshot: Snapshot, packageFolder: string): Promise<Set<string>> {
  const active = await activeChanges(snapshot, packageFolder);
  const archived = await archivedChanges(snapshot, packageFolder);
  return new Set([
    ...active.map(({ name }) => name),
    ...archived.flatMap(({ name }) => [name, withoutDate(name)]),
  ]);
}
