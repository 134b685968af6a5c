import { HANDOFF_FOLDER } from '../core/layout.js';
import { sync } from '../operations/sync.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary:
    'Do now what the hooks would: validate, render, fold fragments and log missed transitions',
  flags: {
    since: {
      value: 'REV',
      help: 'look for missed transitions after this commit (default: the one that installed handoff-hooks)',
    },
    commit: { help: 'commit .handoff/ and HANDOFF.md, and nothing else, if they changed' },
  },
  examples: ['sync', 'sync --commit'],
  async run({ repo, flags }) {
    const { exists, done, commit } = await sync(repo, flags);
    print(done);
    if (!exists) print(`nothing to sync: there is no ${HANDOFF_FOLDER}/ here`);
    else if (commit) print(`committed ${commit}`);
    else if (done.length === 0) print('everything is in sync');
  },
});
