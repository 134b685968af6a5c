import { init } from '../operations/init.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Create HANDOFF.md and .handoff/, keeping what exists',
  flags: { force: { help: 'write the README, schema and HANDOFF.md anew, saving the old ones' } },
  examples: ['init'],
  async run({ repo, flags }) {
    const { written } = await init(repo, flags);
    print(
      written.length > 0 ? written.map((path) => `wrote ${path}`) : 'the journal is set up already',
    );
  },
});
