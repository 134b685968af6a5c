import { DONE, PASS_ON, STOP } from '../core/hook-table.js';
import { hasNulBytes, listSome, rawLinesOf } from '../core/text.js';
import { mergeEvents } from '../merge/events.js';
import type { Repository } from '../repo/repository.js';
import { note } from '../terminal/output.js';
import { readArguments } from './arguments.js';

export default async function eventsDriver(
  _repo: Repository,
  args: readonly string[],
): Promise<number> {
  const { contents, markerSize, path, answer } = readArguments(args);
  if (Object.values(contents).some(hasNulBytes)) return PASS_ON;
  const { merged, conflicts } = mergeEvents(contents, markerSize);
  await answer(merged);
  if (conflicts.length === 0) return DONE;
  const line = rawLinesOf(merged).findIndex((raw) => raw.startsWith('<')) + 1;
  note(
    `${path}:${line}: the two sides disagree about event ${listSome(conflicts)}; keep one version, remove the markers, and run \`git handoff repair\``,
  );
  return STOP;
}
