import { DONE, PASS_ON } from '../core/hook-table.js';
import { HANDOFF_FILE } from '../core/layout.js';
import { mergeHandoff } from '../operations/merge-handoff.js';
import type { Repository } from '../repo/repository.js';
import { note } from '../terminal/output.js';
import { readArguments } from './arguments.js';

export default async function handoffDriver(
  repo: Repository,
  args: readonly string[],
): Promise<number> {
  const call = readArguments(args);
  const { text, obstacle } = await mergeHandoff(repo, call);
  if (obstacle)
    note(`${HANDOFF_FILE}:1: ${obstacle}; run \`git handoff repair\` once git has stopped`);
  if (text === undefined) return PASS_ON;
  await call.answer(text);
  return DONE;
}
