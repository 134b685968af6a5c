import { ARCHIVE_FOLDER } from '../core/layout.js';
import { plural } from '../core/text.js';
import { archive } from '../operations/archive.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Move old, closed chains of events to .handoff/archive/ without changing the state',
  flags: {
    before: { value: 'YYYY-MM', help: 'only events from before this month (UTC)' },
    'dry-run': { help: 'only count them' },
  },
  examples: ['archive --before 2026-01 --dry-run', 'archive --before 2026-01'],
  async run({ repo, flags }) {
    const { before = '', 'dry-run': dryRun } = flags;
    const { moved } = await archive(repo, { before, dryRun });
    const what = `${plural(moved, 'event')} to ${ARCHIVE_FOLDER}/`;
    if (dryRun) print(`would move ${what}`);
    else if (moved > 0) print([`moved ${what}`, 'next: git add .handoff, and commit']);
    else print(`no closed chain ends before ${before}`);
  },
});
