// Without `--from`, the workflows run a copy of this very program, which the team commits.
// So they need no registry, and nobody who owns a name there decides what they run.
import { join } from 'node:path';
import { hashOf } from '../../core/hash.js';
import { sameBytes } from '../../core/text.js';
import type { Repository } from '../../repo/repository.js';
import { ensureFile, readIfFile, type Step, withDetail } from '../steps.js';
import { type Pin, tarballPin } from './pin.js';
import { compress, decompress, ownArchive } from './tarball.js';

/** Each build has a name of its own, so that an edited workflow keeps the file that it pins. */
const OWN_COPY = /^\.github\/handoff-hooks-([\w.+-]+)-[0-9a-f]{8}\.tar\.gz$/;

export function isOwnCopy({ source }: Pin): boolean {
  return OWN_COPY.test(source);
}

export function isFromNewerVersion({ source }: Pin): boolean {
  const version = OWN_COPY.exec(source)?.[1] ?? VERSION;
  return version.localeCompare(VERSION, 'en', { numeric: true }) > 0;
}

export async function planOwnCopy(repo: Repository): Promise<{ pin: Pin; steps: Step[] }> {
  const archive = await ownArchive();
  const path = `.github/handoff-hooks-${VERSION}-${hashOf(archive, 8)}.tar.gz`;
  const file = join(repo.root, path);
  const existing = readIfFile(file);
  // Another Node compresses the same archive to other bytes, which is no reason for a change.
  const isCurrent = existing && sameBytes(await decompress(existing), archive);
  const bytes = isCurrent ? existing : await compress(archive);
  const steps = withDetail('the copy that the workflows run', ensureFile(path, file, bytes));
  return { pin: tarballPin(path, bytes), steps };
}
