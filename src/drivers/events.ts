import { DONE, PASS_ON, STOP } from '../core/hook-table.js';
import { hasNulBytes, listSome } from '../core/text.js';
import { mergeEvents } from '../merge/events.js';
import { writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { note } from '../terminal/output.js';
import { readCall } from './call.js';

export default async function eventsDriver(
  _repo: Repository,
  args: readonly string[],
): Promise<number> {
  const { files, contents, markerSize, path } = readCall(args);
  if (Object.values(contents).some(hasNulBytes)) return PASS_ON;
  const { merged, conflicts } = mergeEvents(contents, markerSize);
  await writeAtomically(files.ours, merged, { durable: false });
  if (conflicts.length === 0) return DONE;
  const line = merged
    .toString('latin1', 0, merged.indexOf(`${'<'.repeat(markerSize)} ours`))
    .split('\n').length;
  note(
    `${path}:${line}: the two sides disagree about event ${listSome(conflicts)}; keep one version, remove the markers, and run \`git handoff repair\``,
  );
  return STOP;
}
