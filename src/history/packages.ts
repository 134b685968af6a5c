// A package is the folder that holds an `openspec/`, such as `packages/api`. The top one is ''.
import { HANDOFF_FOLDER, OPENSPEC_FOLDER } from '../core/layout.js';
import { itemsByName, type Snapshot } from '../core/snapshot.js';

export const TOP_PACKAGE = '';

/** What lies in these belongs to no package of the repository's own. */
export const FOREIGN_FOLDERS = ['node_modules', HANDOFF_FOLDER];

const OPENSPEC_FILE = /(?:^|\/)openspec\/(?:changes\/|PLAN\.md$)/;

export function pathIn(folder: string, path: string): string {
  return folder === '' ? path : `${folder}/${path}`;
}

function isForeign(folder: string): boolean {
  return folder.split('/').some((name) => FOREIGN_FOLDERS.includes(name));
}

/** The packages whose changes or plan these files belong to, the top one first. */
export function packagesOf(paths: readonly string[]): string[] {
  const packages = new Set<string>();
  for (const path of paths) {
    const match = OPENSPEC_FILE.exec(path);
    if (match) packages.add(path.slice(0, match.index));
  }
  return [...packages].filter((folder) => !isForeign(folder)).sort();
}

async function subfoldersThatDiffer(
  before: Snapshot,
  after: Snapshot,
  folder: string,
): Promise<string[]> {
  const [was, is] = await Promise.all([itemsByName(before, folder), itemsByName(after, folder)]);
  const folders = [...was.values(), ...is.values()].filter(({ kind }) => kind === 'folder');
  const names = new Set(folders.map(({ name }) => name));
  return [...names].filter((name) => was.get(name)?.version !== is.get(name)?.version);
}

/**
 * The packages whose `openspec/` differs between two of git's trees. Only folders that differ are
 * entered. On the disk every folder seems to differ, so this is not for the working tree.
 */
export async function packagesThatDiffer(before: Snapshot, after: Snapshot): Promise<string[]> {
  const packages: string[] = [];

  async function search(folder: string): Promise<void> {
    const names = await subfoldersThatDiffer(before, after, folder);
    if (names.includes(OPENSPEC_FOLDER)) packages.push(folder);
    const subfolders = names.map((name) => pathIn(folder, name));
    await Promise.all(subfolders.filter(mayHoldPackages).map(search));
  }

  await search('');
  return packages.sort();
}

function mayHoldPackages(folder: string): boolean {
  return !isForeign(folder) && !OPENSPEC_FILE.test(`${folder}/`);
}
