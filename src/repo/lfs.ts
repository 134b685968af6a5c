// git-lfs commits a pointer in place of a file, and pushes the file beside it.
import { join, resolve } from 'node:path';
import { MAX_FILE_BYTES } from '../core/limits.js';
import { configValue } from './config.js';
import { readPlainFile, statOf } from './files.js';
import type { Repository } from './repository.js';

/** Both by the specification of git-lfs. */
const MAX_POINTER_BYTES = 1024;
const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\n/;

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
  if (!bytes || bytes.length >= MAX_POINTER_BYTES) return bytes;
  const oid = POINTER.exec(bytes.toString('latin1'))?.[1];
  if (!oid) return bytes;
  const folder = join(await objectsFolder(repo), oid.slice(0, 2), oid.slice(2, 4));
  const stats = statOf(join(folder, oid));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readPlainFile(folder, oid) : bytes;
}
