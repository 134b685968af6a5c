import { Refusal } from '../core/errors.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { plural } from '../core/text.js';
import { archivable } from '../journal/chains.js';
import type { Entry } from '../journal/entry.js';
import { instantOf } from '../journal/timestamp.js';
import { readJournal, refuseMissing } from '../store/read-journal.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { print } from '../terminal/output.js';
import { finishArchiving, moveToArchive, refuseUnsafeArchive } from '../archive/move.js';
import { refreshIfPossible } from '../handoff-file/write.js';
import { defineCommand } from './command.js';

async function choose(repo: Repository, working: Snapshot, cutoff: number): Promise<Entry[]> {
  const journal = await readJournal(repo, working, { complete: true });
  refuseMissing(journal);
  const faults = journal.findings.filter(({ rule }) => rule === 'invalid' || rule === 'duplicate');
  if (faults.length > 0)
    throw new Refusal('the journal has faults, so nothing was archived', faults);
  const entries = archivable(journal.entries, cutoff);
  await refuseUnsafeArchive(repo, entries);
  return entries;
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
    const cutoff = /^\d{4}-\d\d$/.test(flags.before ?? '')
      ? instantOf(`${flags.before}-01T00:00Z`)
      : undefined;
    if (cutoff === undefined)
      throw new Refusal('archive needs --before with a month, such as --before 2026-01');
    if (flags['dry-run'])
      return print(
        `would move ${plural((await choose(repo, await workingSnapshot(repo), cutoff)).length, 'event')} to ${ARCHIVE_FOLDER}/`,
      );
    const moved = await withWriteLock(repo, async () => {
      const resumed = await finishArchiving(repo);
      const working = await workingSnapshot(repo);
      const count =
        resumed + (await moveToArchive(repo, working, await choose(repo, working, cutoff)));
      if (count > 0) await refreshIfPossible(repo);
      return count;
    });
    return print(
      moved > 0
        ? [
            `moved ${plural(moved, 'event')} to ${ARCHIVE_FOLDER}/`,
            'next: git add .handoff, and commit',
          ]
        : `no closed chain ends before ${flags.before}`,
    );
  },
});
