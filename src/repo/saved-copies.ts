import { join, relative } from 'node:path';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, splitPath } from '../core/layout.js';
import { replaceFile } from './files.js';
import type { Repository } from './repository.js';

/** Beside the runtime and not in it, so that `uninstall` keeps it. */
export const SAVED_FOLDER = 'handoff-hooks-saved';

/** A name for a copy of `bytes` that no other content gets. */
export function copyName(path: string, bytes: Buffer, suffix = '.saved'): string {
  return `${splitPath(path)[1].slice(0, 150)}.${hashOf(bytes, 12)}${suffix}`;
}

/** Keeps bytes that are about to be overwritten, and returns where. */
export async function saveCopy(repo: Repository, path: string, bytes: Buffer): Promise<string> {
  const [root, folder] = repo.inGit
    ? [repo.gitFolders.common, SAVED_FOLDER]
    : [repo.root, ARCHIVE_FOLDER];
  const copy = `${folder}/${copyName(path, bytes)}`;
  await replaceFile(root, copy, bytes);
  return relative(repo.root, join(root, copy));
}
