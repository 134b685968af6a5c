import { isDeepStrictEqual } from 'node:util';
import { mapInBatches } from '../core/collections.js';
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
  return Object.fromEntries(
    Object.keys({ ...ours, ...theirs }).map((key) => [
      key,
      mergeJson(isRecord(base) ? base[key] : undefined, ours[key], theirs[key]),
    ]),
  );
}

function mergeFile(
  path: string,
  { base, ours, theirs }: Sides<Buffer | undefined>,
): Buffer | undefined {
  if (sameBytes(base, ours)) return theirs;
  if (sameBytes(base, theirs) || sameBytes(ours, theirs)) return ours;
  if (isBatch(path)) return mergeEvents({ base, ours, theirs }).merged;
  const [was, mine, other] = [base, ours, theirs].map((bytes) => jsonValueOf(textOf(bytes)));
  return mine === undefined ? ours : Buffer.from(JSON.stringify(mergeJson(was, mine, other) ?? {}));
}

/** Our snapshot with their changes to the journal applied, as git and the event driver will apply them. */
export async function mergeJournals({ base, ours, theirs }: Sides<Snapshot>): Promise<Snapshot> {
  const batches = (
    await Promise.all(
      [EVENTS_FOLDER, ARCHIVE_FOLDER].map((folder) => changedFiles(base, theirs, folder)),
    )
  )
    .flat()
    .filter(isBatch);
  const merged = await mapInBatches([...batches, CONFIG_FILE, SCHEMA_FILE], 256, async (path) => {
    const [was, mine, other] = await Promise.all([
      base.read(path),
      ours.read(path),
      theirs.read(path),
    ]);
    const bytes = mergeFile(path, { base: was, ours: mine, theirs: other });
    return sameBytes(bytes, mine) ? [] : [[path, bytes] as const];
  });
  return overlay(ours, new Map(merged.flat()));
}
