import { isAscii } from 'node:buffer';
import { hashOf } from '../core/hash.js';
import { OBJECT_FAMILY } from '../core/snapshot.js';
import { readChecksummed, writeChecksummed } from '../repo/checksummed-files.js';
import type { Repository } from '../repo/repository.js';

export const CACHE_FOLDER = 'handoff-hooks-cache';

/** Object ids mean the same in every worktree. Anything else is kept with the worktree, and goes when git removes that. */
function folderFor(repo: Repository, family: string): string | undefined {
  if (!repo.inGit) return undefined;
  const { common, own } = repo.gitFolders;
  return `${family === OBJECT_FAMILY ? common : own}/${CACHE_FOLDER}`;
}

/** Disposable values in the git directory. Outside git nothing is cached. */
export class Cache {
  private readonly folder: string | undefined;

  constructor(
    private readonly repo: Repository,
    private readonly family: string,
  ) {
    this.folder = folderFor(repo, family);
  }

  readText(key: string): string | undefined {
    const bytes = this.folder ? readChecksummed(this.folder, this.fileNameOf(key)) : undefined;
    // Decoding is three times as fast where it is known that each byte is a character.
    return bytes?.toString(isAscii(bytes) ? 'latin1' : 'utf8');
  }

  writeText(key: string, text: string): void {
    if (this.folder && !this.repo.isReadOnly)
      writeChecksummed(this.folder, this.fileNameOf(key), () => Buffer.from(text));
  }

  read<T>(key: string): T | undefined {
    const json = this.readText(key);
    return json ? (JSON.parse(json) as T) : undefined;
  }

  write(key: string, value: unknown): void {
    if (this.folder) this.writeText(key, JSON.stringify(value));
  }

  /** Lower case only, for file systems that ignore case. */
  private fileNameOf(key: string): string {
    const escape = (char: string): string => (char === ' ' ? '.' : `_${char.charCodeAt(0)}_`);
    const name = `${this.repo.prefix}${this.family} ${key}`.replace(/[^a-z0-9-]/g, escape);
    return name.length > 120 ? hashOf(name) : name;
  }
}
