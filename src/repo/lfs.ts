// The files that git-lfs keeps beside git's own objects, and pushes with them.
import { join, resolve } from 'node:path';
import { lfsOidOf } from '../core/lfs-pointer.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import { configValue } from './config.js';
import { readPlainFile, statOf } from './files.js';
import type { Repository } from './repository.js';

async function objectsFolder(repo: Repository): Promise<string> {
  const storage = (await configValue(repo, 'lfs.storage')) ?? 'lfs';
  return resolve(repo.gitFolders.common, storage, 'objects');
}

export async function isLfsInUse(repo: Repository): Promise<boolean> {
  return statOf(await objectsFolder(repo)) !== undefined;
}

/** The file that `bytes` point to, if they are a pointer and this clone has it, and otherwise `bytes` themselves. */
export async function behindLfsPointer(
  repo: Repository,
  bytes: Buffer | undefined,
): Promise<Buffer | undefined> {
  const oid = lfsOidOf(bytes);
  if (!oid) return bytes;
  const folder = join(await objectsFolder(repo), oid.slice(0, 2), oid.slice(2, 4));
  const stats = statOf(join(folder, oid));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readPlainFile(folder, oid) : bytes;
}
