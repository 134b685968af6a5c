// A revert takes a commit's events back by removing their lines. If they were archived, earlier or on another
// branch, it finds no such line, and they live on.
import { ARCHIVE_FOLDER, EVENTS_FOLDER, isEventFile } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { parseBatch } from '../journal/parse.js';
import { commitGraph, EACH_EDIT, type FileChange, readCommits } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { type RevertedCommit, revertedCommits } from '../repo/reverts.js';
import { changeSnapshots, pastSnapshot } from '../repo/tree.js';
import { entriesWithIds } from '../store/lookup.js';

/** The ids of archived events. */
export interface RevertedEvents {
  reverted: Set<string>;
  /** Reverted once, and meant to count again. */
  reapplied: Set<string>;
}

function eventFilesOf(files: readonly FileChange[]): string[] {
  return files.map(({ path }) => path).filter(isEventFile);
}

async function idsIn(snapshot: Snapshot, paths: readonly string[]): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const path of paths) {
    const bytes = await readIfReadable(snapshot, path);
    for (const { id } of bytes ? parseBatch(path, bytes).entries : []) ids.add(id);
  }
  return ids;
}

async function idsAddedBy(repo: Repository, files: readonly FileChange[]): Promise<Set<string>> {
  const [before, after] = changeSnapshots(repo, files);
  const ids = await idsIn(after, eventFilesOf(files));
  for (const id of await idsIn(before, eventFilesOf(files))) ids.delete(id);
  return ids;
}

/** The events of the reverted commit's files that were kept, by its revert or a later merge, or that another commit adds too, as a pick does. */
async function idsThatStay(
  repo: Repository,
  { oid, commit, base, files }: RevertedCommit,
): Promise<Set<string>> {
  const paths = eventFilesOf(files);
  const staying = await idsIn(pastSnapshot(repo, oid), paths);
  const later = await readCommits(repo, [...EACH_EDIT, '--ancestry-path'], [`${oid}..HEAD`], paths);
  for (const { parents } of later)
    for (const id of await idsIn(pastSnapshot(repo, parents[0]), paths)) staying.add(id);

  const takenBack = await commitGraph(repo, [commit], [base]);
  const edits = await readCommits(repo, EACH_EDIT, ['HEAD'], paths);
  const others = edits.filter((edit) => !takenBack.has(edit.oid));
  for (const other of others) for (const id of await idsAddedBy(repo, other.files)) staying.add(id);
  return staying;
}

export async function revertedInArchive(
  repo: Repository,
  working: Snapshot,
): Promise<RevertedEvents> {
  const found: RevertedEvents = { reverted: new Set(), reapplied: new Set() };
  for (const target of await revertedCommits(repo, EVENTS_FOLDER)) {
    const added = await idsAddedBy(repo, target.files);
    const archived = await entriesWithIds(repo, working, ARCHIVE_FOLDER, added);
    const staying = archived.length > 0 && target.stands ? await idsThatStay(repo, target) : added;
    for (const { id } of archived) (staying.has(id) ? found.reapplied : found.reverted).add(id);
  }
  return found;
}
