import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOOKS } from '../core/hook-table.js';
import { RUNTIME_FOLDER } from '../core/layout.js';
import { statOf } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { shimText } from './shim.js';
import { ensureFile, type Step, withDetail } from './steps.js';

/** The package that is running. An installed runtime has the same layout, so it can install itself again. */
const PACKAGE_ROOT = dirname(__dirname);
const FOLDERS = ['dist', 'hooks', 'merge-driver'];
const LIBRARY_FILE = 'index.cjs';
export const ATTRIBUTES_EXAMPLE = '.gitattributes.example';
/** In the runtime: each hook's shim as a file that another tool's hook can source. */
export const SHIMS_FOLDER = 'shims';

/** Shell code that sets `$home` to the runtime's folder. It is found anew each time, so the repository can be moved. */
export const FIND_HOME = `home=.git/${RUNTIME_FOLDER}; [ -z "\${GIT_DIR-}" ] && [ -d $home ] || home="$(git rev-parse --git-common-dir)/${RUNTIME_FOLDER}"`;

export function packageText(path: string): string {
  return readFileSync(join(PACKAGE_ROOT, path), 'utf8');
}

export function runtimeFolder(repo: Repository): string {
  return join(repo.gitFolders.common, RUNTIME_FOLDER);
}

function runtimeFilesIn(root: string, folder: string): string[] {
  if (!statOf(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((file) => file.isFile() && file.name !== LIBRARY_FILE)
    .map(({ name }) => `${folder}/${name}`);
}

function runtimeFiles(root: string): string[] {
  return FOLDERS.flatMap((folder) => runtimeFilesIn(root, folder));
}

/** The running program's files, by their paths in the package. */
export function runtimeContents(): Map<string, Buffer> {
  const paths = [...runtimeFiles(PACKAGE_ROOT), ATTRIBUTES_EXAMPLE];
  return new Map(paths.map((path) => [path, readFileSync(join(PACKAGE_ROOT, path))]));
}

export function planRuntime(repo: Repository): Step[] {
  const home = runtimeFolder(repo);
  const contents = new Map<string, Buffer | string | undefined>();
  // Files of another version go, unless this one has them too.
  for (const path of runtimeFiles(home)) contents.set(path, undefined);
  for (const [path, content] of runtimeContents()) contents.set(path, content);
  for (const hook of HOOKS)
    contents.set(`${SHIMS_FOLDER}/${hook}`, `${shimText({ hook, role: 'call' })}\n`);
  const steps = [...contents].flatMap(([path, content]) =>
    ensureFile('the runtime', join(home, path), content),
  );
  return withDetail(`version ${VERSION}, in the git directory`, steps);
}
