import { mapInChunks } from '../core/collections.js';
import { type Finding, introduced } from '../core/findings.js';
import { HANDOFF_FOLDER, holdsRecords, isInHandoffFolder } from '../core/layout.js';
import { changedFiles, readIfReadable, type Snapshot } from '../core/snapshot.js';
import { secretFindings } from '../secrets/scan.js';
import { isAppendedTo } from './losses.js';

/** One file of a commit, with its content in each parent that has it. */
export interface Edit {
  path: string;
  before: Buffer[];
  after: Buffer | undefined;
}

/** The edits under `.handoff/`. `paths` defaults to whatever differs from the first parent. */
export async function editsOf(
  parents: readonly [Snapshot, ...Snapshot[]],
  snapshot: Snapshot,
  paths?: readonly string[],
): Promise<Edit[]> {
  const changed = paths ?? (await changedFiles(parents[0], snapshot, HANDOFF_FOLDER));
  return mapInChunks(changed.filter(isInHandoffFolder), 512, async (path) => {
    const [after, ...before] = await Promise.all(
      [snapshot, ...parents].map((side) => readIfReadable(side, path)),
    );
    return { path, after, before: before.filter((bytes) => bytes !== undefined) };
  });
}

function addedBytes({ path, before, after = Buffer.alloc(0) }: Edit): Buffer {
  // In any other file a secret may span lines, and the new ones may only complete it.
  if (!holdsRecords(path)) return after;
  const keptLengths = before
    .filter((bytes) => isAppendedTo(bytes, after))
    .map((bytes) => bytes.length);
  return after.subarray(Math.max(0, ...keptLengths));
}

/** A secret that a parent already had, in any of the edited files, is not new. */
export async function newSecretsIn(
  edits: readonly Edit[],
  allowed: readonly string[] | undefined,
): Promise<Finding[]> {
  // A scan of just the appended bytes clears nearly every commit.
  if (!(await mayAddSecret(edits, allowed))) return [];
  const filesNow = edits.flatMap(({ path, after }) => (after ? [{ path, bytes: after }] : []));
  const filesBefore = edits.flatMap(({ path, before }) => before.map((bytes) => ({ path, bytes })));
  return [
    ...introduced(
      await secretFindings(filesNow, allowed),
      await secretFindings(filesBefore, allowed),
    ),
  ];
}

/** Whether any of these edits, which may be of many commits, needs a closer look. Each scan has a fixed cost. */
export async function mayAddSecret(
  edits: readonly Edit[],
  allowed: readonly string[] | undefined,
): Promise<boolean> {
  const added = edits.map((edit) => ({ path: edit.path, bytes: addedBytes(edit) }));
  return (await secretFindings(added, allowed)).length > 0;
}
