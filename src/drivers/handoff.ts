import { isInvalid } from '../core/findings.js';
import { DONE, PASS_ON } from '../core/hook-table.js';
import { HANDOFF_FILE } from '../core/layout.js';
import type { Journal } from '../journal/journal.js';
import { faultsOf } from '../checks/faults.js';
import { mergeJournals } from '../merge/snapshots.js';
import { readJournal } from '../store/read-journal.js';
import { renderHandoff } from '../render/markdown.js';
import { writeAtomically } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { renderIsUntracked } from '../repo/working-tree.js';
import { warn } from '../terminal/findings.js';
import { note } from '../terminal/output.js';
import { isHandWritten, rescueEdits } from '../handoff-file/write.js';
import { readCall } from './call.js';
import { findSides } from '../merge-sides/clues.js';

function leaveConflict(reason: string): number {
  note(`${HANDOFF_FILE}:1: ${reason}; run \`git handoff repair\` once git has stopped`);
  return PASS_ON;
}

/** Renders the three-way merge of both sides' events. The three texts only serve to recognise the sides. */
export default async function handoffDriver(
  repo: Repository,
  args: readonly string[],
): Promise<number> {
  const call = readCall(args);
  const { ours, theirs } = call.contents;
  if (isHandWritten(ours) || isHandWritten(theirs)) return PASS_ON;
  const outcomes: Journal[] = [];
  for (const sides of await findSides(repo, call))
    outcomes.push(await readJournal(repo, await mergeJournals(sides)));
  const [journal] = outcomes;
  if (!journal || outcomes.some(({ fingerprint }) => fingerprint !== journal.fingerprint))
    return leaveConflict('cannot tell which commits are being merged');
  if (!journal.exists || (journal.events === 0 && (await renderIsUntracked(repo)))) return PASS_ON;
  await warn(faultsOf(journal));
  if (journal.findings.some(isInvalid))
    return leaveConflict('the merged journal has faults to mend first');
  for (const side of [ours, theirs]) await rescueEdits(repo, side);
  await writeAtomically(call.files.ours, renderHandoff(journal), { durable: false });
  return DONE;
}
