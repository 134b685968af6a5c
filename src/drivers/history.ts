import { DONE, PASS_ON } from '../core/hook-table.js';
import { hasNulBytes } from '../core/text.js';
import { mergeHistory } from '../merge/history.js';
import { writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { readCall } from './call.js';

export default async function historyDriver(
  _repo: Repository,
  args: readonly string[],
): Promise<number> {
  const { files, contents } = readCall(args);
  if (Object.values(contents).some(hasNulBytes)) return PASS_ON;
  await writeAtomically(files.ours, mergeHistory(contents), { durable: false });
  return DONE;
}
