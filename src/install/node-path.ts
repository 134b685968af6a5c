// The places where hooks look for Node, since a GUI may have none on its PATH. `find_node` in hooks/common.sh reads them.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Repository } from '../repo/repository.js';
import { pathsIn } from './draft.js';
import { isBelow } from './hooks-folder.js';
import { runtimeFolder } from './runtime.js';
import { ensureFile, readIfFile, type Step, withDetail } from './steps.js';

/** The last folder in a path that is named for a version, such as `v20.11.0`. */
const VERSION_FOLDER = /^(.*\/)v?\d+(?:\.\d+)*(?:_\d+)?(\/.*)$/;

function nodeFile(repo: Repository): string {
  return join(runtimeFolder(repo), 'node-path');
}

/** A link such as /opt/homebrew/bin/node outlives the version behind it. One in the work tree could be pulled. */
function linksToThisNode(repo: Repository): string[] {
  const folders = (repo.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const target = realpathSync(process.execPath);
  return folders
    .map((folder) => join(folder, 'node'))
    .filter((path) => path !== target && !isBelow(repo.root, path))
    .filter((path) => existsSync(path) && realpathSync(path) === target);
}

/** nvm, mise and volta keep versions side by side, so the last place is a pattern for the others. */
function placesOfNode(repo: Repository): string[] {
  const path =
    process.platform === 'win32' ? process.execPath.replaceAll('\\', '/') : process.execPath;
  const otherVersions = path.replace(VERSION_FOLDER, '$1*$2');
  return [...new Set([...linksToThisNode(repo), path, otherVersions])];
}

function holdsNode(place: string): boolean {
  const [versionsFolder = '', rest] = place.split('/*');
  if (rest === undefined) return existsSync(place);
  return pathsIn(versionsFolder).some((version) => existsSync(version + rest));
}

export function isNodeRecorded(repo: Repository): boolean {
  const places = readIfFile(nodeFile(repo))?.toString().split('\n') ?? [];
  return places.some(holdsNode);
}

export function planNodePath(repo: Repository): Step[] {
  const text = `${placesOfNode(repo).join('\n')}\n`;
  const steps = ensureFile('the path of Node', nodeFile(repo), text);
  return withDetail('for hooks run without it on PATH', steps);
}
