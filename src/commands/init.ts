import { withWriteLock } from '../repo/lock.js';
import { print } from '../terminal/output.js';
import { initJournal } from '../recording/starter-files.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Create HANDOFF.md and .handoff/, keeping what exists',
  flags: { force: { help: 'write the README, schema and HANDOFF.md anew, saving the old ones' } },
  examples: ['init'],
  writes: () => true,
  async run({ repo, flags }) {
    const written = await withWriteLock(repo, () => initJournal(repo, flags.force));
    print(
      written.length > 0 ? written.map((path) => `wrote ${path}`) : 'the journal is set up already',
    );
  },
});
