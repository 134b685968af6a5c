import { DONE, PASS_ON } from '../core/hook-table.js';
import { mergeHistoryFile } from '../operations/merge-records.js';
import type { Repository } from '../repo/repository.js';
import { readArguments } from './arguments.js';

export default async function historyDriver(
  _repo: Repository,
  args: readonly string[],
): Promise<number> {
  const { contents, answer } = readArguments(args);
  const merged = mergeHistoryFile(contents);
  if (!merged) return PASS_ON;
  await answer(merged);
  return DONE;
}
