import { DONE, PASS_ON, STOP } from '../core/hook-table.js';
import { listSome } from '../core/text.js';
import { mergeEventFile } from '../operations/merge-records.js';
import type { Repository } from '../repo/repository.js';
import { note } from '../terminal/output.js';
import { readArguments } from './arguments.js';

export default async function eventsDriver(
  _repo: Repository,
  args: readonly string[],
): Promise<number> {
  const { contents, markerSize, path, answer } = readArguments(args);
  const result = mergeEventFile(contents, markerSize);
  if (!result) return PASS_ON;
  const { merged, conflicts, firstConflictLine } = result;
  await answer(merged);
  if (conflicts.length === 0) return DONE;
  note(
    `${path}:${firstConflictLine}: the two sides disagree about event ${listSome(conflicts)}; keep one version, remove the markers, and run \`git handoff repair\``,
  );
  return STOP;
}
