import { Refusal } from '../core/errors.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { plural } from '../core/text.js';
import { archivable } from '../journal/chains.js';
import { instantOf } from '../journal/timestamp.js';
import { readJournal, refuseInvalid, refuseMissing } from '../read/journal.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { print } from '../terminal/output.js';
import { moveToArchive, unfinishedIds } from '../write/archive.js';
import { refreshIfPossible } from '../write/handoff.js';
import { defineCommand } from './command.js';

/** Returns how many events moved, or would. */
async function archive(repo: Repository, cutoff: number, dryRun: boolean): Promise<number> {
  const working = await workingSnapshot(repo);
  const journal = await readJournal(repo, working, { complete: true });
  refuseMissing(journal);
  refuseInvalid(journal, 'nothing was archived');
  const copies = journal.findings.filter(({ rule }) => rule === 'duplicate');
  if (copies.length > 0) throw new Refusal('nothing was archived', copies);
  const unfinished = await unfinishedIds(working);
  const moving = unfinished.size > 0 ? journal.entries.filter(({ id }) => unfinished.has(id)) : archivable(journal.entries, cutoff);
  if (dryRun || moving.length + unfinished.size === 0) return moving.length;
  await moveToArchive(repo, working, moving);
  return moving.length + (unfinished.size > 0 ? await archive(repo, cutoff, false) : 0);
}

export default defineCommand({
  summary: 'Move old, closed chains of events to .handoff/archive/ without changing the state',
  flags: {
    before: { value: 'YYYY-MM', help: 'only events from before this month (UTC)' },
    'dry-run': { help: 'only count them' },
  },
  examples: ['archive --before 2026-01 --dry-run', 'archive --before 2026-01'],
  writes: (flags) => !flags['dry-run'],
  async run({ repo, flags }) {
    const cutoff = /^\d{4}-\d\d$/.test(flags.before ?? '') ? instantOf(`${flags.before}-01T00:00Z`) : undefined;
    if (cutoff === undefined) throw new Refusal('archive needs --before with a month, such as --before 2026-01');
    if (flags['dry-run']) return print(`would move ${plural(await archive(repo, cutoff, true), 'event')} to ${ARCHIVE_FOLDER}/`);
    const moved = await withWriteLock(repo, async () => {
      const count = await archive(repo, cutoff, false);
      if (count > 0) await refreshIfPossible(repo);
      return count;
    });
    return print(moved > 0 ? [`moved ${plural(moved, 'event')} to ${ARCHIVE_FOLDER}/`, 'next: git add .handoff, and commit'] : `no closed chain ends before ${flags.before}`);
  },
});
