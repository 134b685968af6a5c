// Small lists in the git directory. They only spare the user something, so where that is read-only they are not kept.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPlainFile } from './files.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';

export function remembered(repo: Repository, list: string): Set<string> {
  const bytes = repo.inGit ? readPlainFile(repo.gitFolders.common, list) : undefined;
  return new Set(recordsOf(bytes?.toString()));
}

/** By appending, so that worktrees cannot overwrite each other. */
export function remember(repo: Repository, list: string, lines: readonly string[]): void {
  if (lines.length === 0 || !repo.inGit || repo.isReadOnly) return;
  try {
    appendFileSync(join(repo.gitFolders.common, list), `${lines.join('\n')}\n`);
  } catch {
    // The git directory is read-only.
  }
}
