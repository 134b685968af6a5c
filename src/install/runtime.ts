import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RUNTIME_FOLDER } from '../core/layout.js';
import { statOf } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { ensureFile, readIfFile, type Step } from './steps.js';

/** The package that is running. An installed runtime has the same layout, so it can install itself again. */
const PACKAGE_ROOT = dirname(__dirname);
const FOLDERS = ['dist', 'hooks', 'merge-driver'];
export const ATTRIBUTES_EXAMPLE = '.gitattributes.example';

/** Shell code that sets `$home` to the runtime's folder. It is found anew each time, so the repository can be moved. */
export const FIND_HOME = `home=.git/${RUNTIME_FOLDER}; [ -z "\${GIT_DIR-}" ] && [ -d $home ] || home="$(git rev-parse --git-common-dir)/${RUNTIME_FOLDER}"`;

export function packageText(path: string): string {
  return readFileSync(join(PACKAGE_ROOT, path), 'utf8');
}

export function runtimeFolder(repo: Repository): string {
  return join(repo.gitFolders.common, RUNTIME_FOLDER);
}

function runtimeFiles(root: string): string[] {
  return FOLDERS.filter((folder) => statOf(join(root, folder))).flatMap((folder) =>
    readdirSync(join(root, folder), { withFileTypes: true })
      .filter((file) => file.isFile() && file.name !== 'index.cjs')
      .map(({ name }) => `${folder}/${name}`),
  );
}

/** `pinNode` records the running Node for hooks under a GUI's bare PATH; otherwise a recorded one that still exists will do. */
export function planRuntime(repo: Repository, pinNode: boolean): Step[] {
  const home = runtimeFolder(repo);
  const topic = `the runtime, version ${VERSION}, in the git directory`;
  const files = [...runtimeFiles(PACKAGE_ROOT), ATTRIBUTES_EXAMPLE];
  const nodeFile = join(home, 'node-path');
  const pinned = readIfFile(nodeFile)?.toString().trimEnd();
  return [
    ...files.flatMap((path) =>
      ensureFile(topic, join(home, path), readFileSync(join(PACKAGE_ROOT, path))),
    ),
    ...runtimeFiles(home)
      .filter((path) => !files.includes(path))
      .flatMap((path) => ensureFile(topic, join(home, path), undefined)),
    ...(!pinNode && pinned && statOf(pinned)
      ? []
      : ensureFile(
          'the path of Node, for hooks run without it on PATH',
          nodeFile,
          `${process.execPath}\n`,
        )),
  ];
}
