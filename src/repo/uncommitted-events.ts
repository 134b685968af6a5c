// The event files of another worktree that its last commit lacks, or has in another form.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { statOf } from './files.js';
import type { Repository } from './repository.js';
import { newAndChangedFiles, type UncommittedFile } from './working-tree.js';

/** About 3,000 files. */
const LARGE_INDEX_BYTES = 500_000;

/**
 * Git reads the content of every file that is as new as the index, and in a new worktree those are thousands.
 * With a copy of the index, which is newer, it goes by their sizes and times, and an added event changes the size.
 * Returns the folder that holds the copy.
 */
async function copyLargeIndex({ gitFolders }: Repository): Promise<string | undefined> {
  const index = join(gitFolders.own, 'index');
  if ((statOf(index)?.size ?? 0) < LARGE_INDEX_BYTES) return undefined;
  const { tmpdir } = await import('node:os');
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'handoff-hooks-index-'));
    copyFileSync(index, join(folder, 'index'));
    return folder;
  } catch {
    // In a sandbox with nowhere to write, git takes its time.
    if (folder) rmSync(folder, { recursive: true, force: true });
    return undefined;
  }
}

/** Git-ignored files count too. */
export async function uncommittedEvents(sibling: Repository): Promise<UncommittedFile[]> {
  const folder = await copyLargeIndex(sibling);
  try {
    const env = folder ? { GIT_INDEX_FILE: join(folder, 'index') } : {};
    const files = await newAndChangedFiles(sibling, [EVENTS_FOLDER], { env });
    return files.filter(({ path }) => isEventFile(path));
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
