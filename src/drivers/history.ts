import { DONE, PASS_ON } from '../core/hook-table.js';
import { hasNulBytes } from '../core/text.js';
import { mergeHistory } from '../merge/history.js';
import type { Repository } from '../repo/repository.js';
import { readArguments } from './arguments.js';

export default async function historyDriver(
  _repo: Repository,
  args: readonly string[],
): Promise<number> {
  const { contents, answer } = readArguments(args);
  if (Object.values(contents).some(hasNulBytes)) return PASS_ON;
  await answer(mergeHistory(contents));
  return DONE;
}
