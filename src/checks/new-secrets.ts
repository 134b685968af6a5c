import { mapInChunks } from '../core/collections.js';
import { type Finding, introduced } from '../core/findings.js';
import { HANDOFF_FILE, HANDOFF_FOLDER, holdsRecords, isInHandoffFolder } from '../core/layout.js';
import { changedFiles, readIfReadable, type Snapshot } from '../core/snapshot.js';
import { isHandWritten } from '../handoff-file/write.js';
import { behindLfsPointer } from '../repo/lfs.js';
import type { Repository } from '../repo/repository.js';
import { secretFindings } from '../secrets/scan.js';

/** One file of a commit, with its content in each parent that has it. */
export interface Edit {
  path: string;
  before: Buffer[];
  after: Buffer | undefined;
}

export interface Addition {
  path: string;
  bytes: Buffer;
}

/** `versions` has the commit's own first, and then its parents'. */
export async function editOf(
  repo: Repository,
  path: string,
  versions: readonly Promise<Buffer | undefined>[],
): Promise<Edit> {
  const [after, ...before] = await Promise.all(
    versions.map(async (bytes) => behindLfsPointer(repo, await bytes)),
  );
  return { path, after, before: before.filter((bytes) => bytes !== undefined) };
}

/** The edits under `.handoff/`. `paths` defaults to whatever differs from the first parent. */
export async function editsOf(
  repo: Repository,
  parents: readonly [Snapshot, ...Snapshot[]],
  snapshot: Snapshot,
  paths?: readonly string[],
): Promise<Edit[]> {
  const changed = paths ?? (await changedFiles(parents[0], snapshot, HANDOFF_FOLDER));
  return mapInChunks(changed.filter(isInHandoffFolder), 512, async (path) => {
    const versions = [snapshot, ...parents].map((side) => readIfReadable(side, path));
    return editOf(repo, path, versions);
  });
}

/** A generated HANDOFF.md is rendered anew by the commit, but one that is written by hand goes in as it is. */
export async function editsOfHandWritten(
  repo: Repository,
  parents: readonly Snapshot[],
  snapshot: Snapshot,
): Promise<Edit[]> {
  const staged = await readIfReadable(snapshot, HANDOFF_FILE);
  if (!isHandWritten(staged)) return [];
  const earlier = parents.map((parent) => readIfReadable(parent, HANDOFF_FILE));
  return [await editOf(repo, HANDOFF_FILE, [Promise.resolve(staged), ...earlier])];
}

/** How many bytes of whole lines the two begin with. A search by halves, since comparing is far quicker than a loop. */
function sharedStart(a: Buffer, b: Buffer): number {
  let same = 0;
  let most = Math.min(a.length, b.length);
  while (same < most) {
    const middle = Math.ceil((same + most) / 2);
    if (a.compare(b, same, middle, same, middle) === 0) same = middle;
    else most = middle - 1;
  }
  return a.subarray(0, same).lastIndexOf(0x0a) + 1;
}

/** The part of a file that may hold something new. It is a copy, so that the whole file need not stay in memory. */
export function additionOf({ path, before, after = Buffer.alloc(0) }: Edit): Addition {
  // In any other file a secret may span lines, and the new ones may only complete it.
  if (!holdsRecords(path)) return { path, bytes: after };
  const kept = Math.max(0, ...before.map((bytes) => sharedStart(bytes, after)));
  return { path, bytes: Buffer.from(after.subarray(kept)) };
}

/** A secret that a parent already had, in any of the edited files, is not new. */
export async function newSecretsIn(
  edits: readonly Edit[],
  allowed: readonly string[] | undefined,
): Promise<Finding[]> {
  // A scan of just the appended bytes clears nearly every commit.
  if (!(await mayAddSecret(edits.map(additionOf), allowed))) return [];
  const filesNow = edits.flatMap(({ path, after }) => (after ? [{ path, bytes: after }] : []));
  const filesBefore = edits.flatMap(({ path, before }) => before.map((bytes) => ({ path, bytes })));
  return [
    ...introduced(
      await secretFindings(filesNow, allowed),
      await secretFindings(filesBefore, allowed),
    ),
  ];
}

/** Whether any of these additions, which may be of many commits, needs a closer look. Each scan has a fixed cost. */
export async function mayAddSecret(
  additions: readonly Addition[],
  allowed: readonly string[] | undefined,
): Promise<boolean> {
  return (await secretFindings(additions, allowed)).length > 0;
}
