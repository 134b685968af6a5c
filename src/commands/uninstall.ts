import { uninstall } from '../operations/uninstall.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { splitOnCommas } from './flags.js';

const WHAT_IS_LEFT =
  'The journal and HANDOFF.md are kept. If teammates still use handoff-hooks, do not commit the changes to tracked files: `git restore` them.';

export default defineCommand({
  summary: 'Put the hooks, git config and attributes back as they were; the journal stays',
  flags: {
    for: {
      value: 'AGENT,…',
      repeatable: true,
      help: "only take our part out of these coding agents' files",
    },
  },
  examples: ['uninstall', 'uninstall --for gemini'],
  async run({ repo, flags }) {
    const { removed, savedCopies } = await uninstall(repo, { for: splitOnCommas(flags.for) });
    const list = removed.map((topic) => `  ${topic}`);
    if (removed.length === 0)
      print(`handoff-hooks is not installed ${flags.for ? 'for that agent' : 'here'}.`);
    else print(flags.for ? ['Removed our part of:', ...list] : ['Removed:', ...list, WHAT_IS_LEFT]);
    if (savedCopies) print(`Saved copies are kept in ${savedCopies}/.`);
  },
});
