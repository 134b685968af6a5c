import { isHandWritten, rescueEdits } from '../handoff-file/write.js';
import { type CondensedJournal, faultsOf, isValid } from '../journal/journal.js';
import { findSides } from '../merge-sides/clues.js';
import type { DriverCall } from '../merge-sides/driver-call.js';
import { mergeJournals } from '../merge/snapshots.js';
import { handoffMarkdown } from '../render/markdown.js';
import type { Repository } from '../repo/repository.js';
import { renderIsUntracked } from '../repo/working-tree.js';
import { readJournalToRender } from '../store/read-journal.js';
import { worthMentioning } from '../store/warnings.js';

/** Without `text` the file is left to git's text merge: because of `obstacle`, or because it is not ours. */
export interface HandoffMerge {
  text?: string;
  obstacle?: string;
}

/** Undefined if no commits fit, or those that fit give different journals. */
async function mergedJournal(
  repo: Repository,
  call: DriverCall,
): Promise<CondensedJournal | undefined> {
  const outcomes: CondensedJournal[] = [];
  for (const sides of await findSides(repo, call))
    outcomes.push(await readJournalToRender(repo, await mergeJournals(sides)));
  const fingerprints = new Set(outcomes.map(({ fingerprint }) => fingerprint));
  return fingerprints.size === 1 ? outcomes[0] : undefined;
}

/** Renders the three-way merge of both sides' events. The three texts only serve to recognise the sides. */
export async function mergeHandoff(repo: Repository, call: DriverCall): Promise<HandoffMerge> {
  const { ours, theirs } = call.contents;
  if (isHandWritten(ours) || isHandWritten(theirs)) return {};
  const journal = await mergedJournal(repo, call);
  if (!journal) return { obstacle: 'cannot tell which commits are being merged' };
  const eventsAreIgnored = journal.events === 0 && (await renderIsUntracked(repo));
  if (!journal.exists || eventsAreIgnored) return {};
  repo.listener.warn(worthMentioning(repo, faultsOf(journal)));
  if (!isValid(journal)) return { obstacle: 'the merged journal has faults to mend first' };
  for (const side of [ours, theirs]) await rescueEdits(repo, side);
  return { text: handoffMarkdown(journal) };
}
