import { uninstall } from '../operations/uninstall.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

const WHAT_IS_LEFT =
  'The journal and HANDOFF.md are kept. If teammates still use handoff-hooks, do not commit the changes to tracked files: `git restore` them.';

export default defineCommand({
  summary: 'Put the hooks, git config and attributes back as they were; the journal stays',
  flags: {},
  examples: ['uninstall'],
  async run({ repo }) {
    const { removed, savedCopies } = await uninstall(repo);
    if (removed.length === 0) print('handoff-hooks is not installed here.');
    else print(['Removed:', ...removed.map((topic) => `  ${topic}`), WHAT_IS_LEFT]);
    if (savedCopies) print(`Saved copies are kept in ${savedCopies}/.`);
  },
});
