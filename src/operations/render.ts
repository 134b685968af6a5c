import { type Finding, isInvalid } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import { writeHandoff } from '../handoff-file/write.js';
import {
  type CondensedJournal,
  faultsOf,
  refuseInvalid,
  refuseMissing,
} from '../journal/journal.js';
import { handoffMarkdown } from '../render/markdown.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { readCondensedJournal, readJournalToRender } from '../store/read-journal.js';
import { checkCount } from './options.js';

export interface RenderOptions {
  /** Read a commit instead of the working tree. */
  rev?: string;
  /** How many recent events to list. */
  limit?: number;
  /** Only return the text. */
  dryRun?: boolean;
}

async function readValid(
  repo: Repository,
  { rev, limit }: RenderOptions,
): Promise<CondensedJournal> {
  const snapshot = await snapshotAt(repo, rev);
  const journal = limit
    ? await readCondensedJournal(repo, snapshot, { recent: limit })
    : await readJournalToRender(repo, snapshot);
  refuseInvalid(journal, `${HANDOFF_FILE} was not rendered`);
  repo.listener.warn(faultsOf(journal));
  return journal;
}

/** Writes HANDOFF.md from the journal. */
export async function renderHandoff(
  repo: Repository,
  options: RenderOptions = {},
): Promise<{ text: string; changed: boolean }> {
  checkCount('limit', options.limit);
  if (options.dryRun)
    return { text: handoffMarkdown(await readValid(repo, options), options.limit), changed: false };
  return withWriteLock(repo, async (locked) => {
    const journal = await readValid(locked, options);
    refuseMissing(journal);
    const text = handoffMarkdown(journal, options.limit);
    return { text, changed: await writeHandoff(locked, text) };
  });
}

/** Why HANDOFF.md is not the render of the journal beside it. Empty if it is. */
export async function checkHandoff(
  repo: Repository,
  { rev }: { rev?: string } = {},
): Promise<Finding[]> {
  const snapshot = await snapshotAt(repo, rev);
  const journal = await readJournalToRender(repo, snapshot);
  const finding = await handoffFinding(snapshot, journal, 'run `git handoff render`');
  return finding ? [finding] : journal.findings.filter(isInvalid);
}
