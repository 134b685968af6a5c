// Where OpenSpec's files are, in git and on this machine.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { atAnyDepth, CHANGES_FOLDER, PLAN_FILE, SCHEMAS_FOLDER } from '../core/layout.js';
import { textOf } from '../core/text.js';
import { FOREIGN_FOLDERS, packagesOf, pathIn, TOP_PACKAGE } from '../history/packages.js';
import type { UserSchemas } from '../history/schemas.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';

/** The working tree's packages, tracked or new, and the top one in any case. Git enters no ignored folder. */
export async function workingPackages(repo: Repository): Promise<string[]> {
  if (!repo.inGit || repo.root === repo.gitFolders.own) return [TOP_PACKAGE];
  const listing = await repo.git([
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    ...FOREIGN_FOLDERS.map((name) => `--exclude=${name}/`),
    '--',
    atAnyDepth(`${CHANGES_FOLDER}/**`),
    atAnyDepth(PLAN_FILE),
  ]);
  return [...new Set([TOP_PACKAGE, ...packagesOf(recordsOf(listing, '\0'))])];
}

/** Whether a schema of the user's, or of one of the packages, may apply in this commit. No folder is listed. */
export async function mayHaveSchemas(
  repo: Repository,
  commit: string,
  packages: readonly string[],
): Promise<boolean> {
  if (userSchemasOf(repo).size > 0) return true;
  for (const folder of packages) {
    const name = `${commit}:${repo.prefix}${pathIn(folder, SCHEMAS_FOLDER)}`;
    const cannotBeAskedFor = name.includes('\n');
    if (cannotBeAskedFor || (await repo.objects.read(name))) return true;
  }
  return false;
}

function userDataFolder({ env }: Repository): string | undefined {
  if (env.XDG_DATA_HOME) return env.XDG_DATA_HOME;
  if (process.platform === 'win32') return env.LOCALAPPDATA;
  return env.HOME && join(env.HOME, '.local/share');
}

/** Files outside the repository must never stop a commit, whatever is wrong with them. */
function unlessFailing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readUserSchemas(repo: Repository): UserSchemas {
  const schemas = new Map<string, string>();
  const dataFolder = userDataFolder(repo);
  if (!dataFolder) return schemas;
  const folder = join(dataFolder, SCHEMAS_FOLDER);
  for (const name of unlessFailing(() => readdirSync(folder)) ?? []) {
    const bytes = unlessFailing(() => readFileSync(join(folder, name, 'schema.yaml')));
    if (bytes) schemas.set(name, textOf(bytes));
  }
  return schemas;
}

const schemasByRepository = new WeakMap<Repository, UserSchemas>();

export function userSchemasOf(repo: Repository): UserSchemas {
  const schemas = schemasByRepository.get(repo) ?? readUserSchemas(repo);
  schemasByRepository.set(repo, schemas);
  return schemas;
}
