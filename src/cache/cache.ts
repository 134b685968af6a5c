import { hashOf } from '../core/hash.js';
import type { Repository } from '../repo/repository.js';
import { readChecksummed, writeChecksummed } from '../repo/checksummed-files.js';

export const CACHE_FOLDER = 'handoff-hooks-cache';
/** The family of snapshots whose versions are git's object ids. */
export const OBJECT_FAMILY = 'objects';

/** Disposable JSON values in the git directory. Outside git nothing is cached. */
export class Cache {
  private readonly folder: string | undefined;

  /** Object ids mean the same in every worktree. Anything else is kept with the worktree, and goes when git removes that. */
  constructor(
    repo: Repository,
    private readonly family: string,
  ) {
    this.folder = repo.inGit
      ? `${family === OBJECT_FAMILY ? repo.gitFolders.common : repo.gitFolders.own}/${CACHE_FOLDER}`
      : undefined;
  }

  read<T>(key: string): T | undefined {
    const json = this.folder && readChecksummed(this.folder, this.nameOf(key));
    return json ? (JSON.parse(json.toString()) as T) : undefined;
  }

  write(key: string, value: unknown): void {
    if (this.folder)
      writeChecksummed(this.folder, this.nameOf(key), () => Buffer.from(JSON.stringify(value)));
  }

  private nameOf(key: string): string {
    const name = `${this.family} ${key}`.replace(/[^a-z0-9-]/g, (char) =>
      char === ' ' ? '.' : `_${char.charCodeAt(0)}_`,
    );
    return name.length > 120 ? hashOf(name) : name;
  }
}
