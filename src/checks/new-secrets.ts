import { mapInBatches } from '../core/collections.js';
import { type Finding, introduced } from '../core/findings.js';
import { HANDOFF_FOLDER, isBatch, isHistoryFile } from '../core/layout.js';
import { changedFiles, ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { secretFindings } from '../secrets/scan.js';
import { isAppendedTo } from './losses.js';

/** One file of a commit, with its content in each parent. */
export interface Edit {
  path: string;
  before: Buffer[];
  after: Buffer | undefined;
}

export function isScannedForSecrets(path: string): boolean {
  return path.startsWith(`${HANDOFF_FOLDER}/`);
}

export function mayHoldRecords(path: string): boolean {
  return isHistoryFile(path) || (path.startsWith(`${HANDOFF_FOLDER}/`) && isBatch(path));
}

/** `paths` defaults to whatever differs from the first parent. */
export async function editsOf(
  parents: readonly [Snapshot, ...Snapshot[]],
  snapshot: Snapshot,
  paths?: readonly string[],
): Promise<Edit[]> {
  return mapInBatches(
    (paths ?? (await changedFiles(parents[0], snapshot, HANDOFF_FOLDER))).filter(
      isScannedForSecrets,
    ),
    512,
    async (path) => {
      const [after, ...before] = await Promise.all(
        [snapshot, ...parents].map((side) => side.read(path).catch(ignoreUnreadable)),
      );
      return { path, after, before: before.filter((bytes) => bytes !== undefined) };
    },
  );
}

function addedBytes({ path, before, after = Buffer.alloc(0) }: Edit): Buffer {
  // In any other file a secret may span lines, and the new ones may only complete it.
  if (!mayHoldRecords(path)) return after;
  return after.subarray(
    Math.max(
      0,
      ...before.filter((bytes) => isAppendedTo(bytes, after)).map((bytes) => bytes.length),
    ),
  );
}

/** The secrets that each commit brings in. One that a parent already had, in any of the edited files, is not new. */
export async function newSecrets(
  commits: readonly (readonly Edit[])[],
  allowed: readonly string[] | undefined,
): Promise<Finding[][]> {
  // One scan of just the appended bytes clears nearly every commit.
  const added = commits.flatMap((edits, index) =>
    edits.map((edit) => ({ path: `${index}/${edit.path}`, bytes: addedBytes(edit) })),
  );
  const suspects = new Set(
    (await secretFindings(added, allowed)).map(({ path }) => parseInt(path, 10)),
  );
  return Promise.all(
    commits.map(async (edits, index) => {
      if (!suspects.has(index)) return [];
      const now = await secretFindings(
        edits.flatMap(({ path, after }) => (after ? [{ path, bytes: after }] : [])),
        allowed,
      );
      return [
        ...introduced(
          now,
          await secretFindings(
            edits.flatMap(({ path, before }) => before.map((bytes) => ({ path, bytes }))),
            allowed,
          ),
        ),
      ];
    }),
  );
}
