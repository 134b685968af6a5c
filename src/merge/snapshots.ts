import { isDeepStrictEqual } from 'node:util';
import { mapInChunks } from '../core/collections.js';
import {
  ARCHIVE_FOLDER,
  CONFIG_FILE,
  EVENTS_FOLDER,
  isBatch,
  SCHEMA_FILE,
} from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import { changedFiles, type Snapshot } from '../core/snapshot.js';
import { sameBytes, textOf } from '../core/text.js';
import { isRecord } from '../journal/config.js';
import { jsonValueOf } from '../journal/parse.js';
import { mergeEvents, type Sides } from './events.js';

/** Key by key. Where both sides changed one key git stops on the file anyway, and pre-commit renders the outcome. */
function mergeJson(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(base, ours)) return theirs;
  if (!isRecord(ours) || !isRecord(theirs)) return ours;
  const baseFields = isRecord(base) ? base : {};
  const keys = Object.keys({ ...ours, ...theirs });
  return Object.fromEntries(
    keys.map((key) => [key, mergeJson(baseFields[key], ours[key], theirs[key])]),
  );
}

function mergeFile(
  path: string,
  { base, ours, theirs }: Sides<Buffer | undefined>,
): Buffer | undefined {
  if (sameBytes(base, ours)) return theirs;
  if (sameBytes(base, theirs) || sameBytes(ours, theirs)) return ours;
  if (isBatch(path)) return mergeEvents({ base, ours, theirs }).merged;
  const valueOf = (bytes: Buffer | undefined): unknown => jsonValueOf(textOf(bytes));
  if (valueOf(ours) === undefined) return ours;
  return Buffer.from(
    JSON.stringify(mergeJson(valueOf(base), valueOf(ours), valueOf(theirs)) ?? {}),
  );
}

/** Our snapshot with their changes to the journal applied, as git and the event driver will apply them. */
export async function mergeJournals(sides: Sides<Snapshot>): Promise<Snapshot> {
  const roots = [EVENTS_FOLDER, ARCHIVE_FOLDER];
  const changed = await Promise.all(
    roots.map((root) => changedFiles(sides.base, sides.theirs, root)),
  );
  const paths = [...changed.flat().filter(isBatch), CONFIG_FILE, SCHEMA_FILE];
  const edits = await mapInChunks(paths, 256, async (path) => {
    const [base, ours, theirs] = await Promise.all([
      sides.base.read(path),
      sides.ours.read(path),
      sides.theirs.read(path),
    ]);
    const merged = mergeFile(path, { base, ours, theirs });
    return sameBytes(merged, ours) ? [] : [[path, merged] as const];
  });
  return overlay(sides.ours, new Map(edits.flat()));
}
