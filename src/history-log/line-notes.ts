// Lists of history lines that are kept in a worktree's git directory.
import { withLines } from '../core/text.js';
import { linesOf, parseLine } from '../history/line.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';

export function readNote(
  repo: Repository,
  name: string,
  gitFolder = repo.gitFolders.own,
): string[] {
  const stored = linesOf(readPlainFile(gitFolder, name));
  // Version 0.1 began the file with a commit's id, and never emptied it.
  return stored.every(parseLine) ? stored : [];
}

export async function writeNote(
  repo: Repository,
  name: string,
  lines: readonly string[],
): Promise<void> {
  if (lines.length === 0 && readNote(repo, name).length === 0) return;
  await replaceFile(repo.gitFolders.own, name, withLines(undefined, lines), { durable: false });
}

export async function addToNote(
  repo: Repository,
  name: string,
  lines: readonly string[],
): Promise<void> {
  await writeNote(repo, name, [...readNote(repo, name), ...lines]);
}
