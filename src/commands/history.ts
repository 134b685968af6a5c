import { history } from '../operations/history.js';
import { printJson, printQuoted } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { JSON_FLAG } from './flags.js';

export default defineCommand({
  summary: 'Print the log of state transitions',
  flags: {
    tag: { value: 'TAG', help: 'only lines with this tag' },
    since: { value: 'DATE', help: 'only lines from YYYY-MM-DD, or "YYYY-MM-DD HH:MM", on' },
    'from-git': {
      value: 'RANGE',
      help: 'derive the lines from these commits instead, with commit times',
    },
    json: JSON_FLAG,
  },
  examples: ['history --tag spec-verify --since 2026-07-01', 'history --from-git main..feature'],
  async run({ repo, flags }) {
    const records = await history(repo, {
      tag: flags.tag,
      since: flags.since,
      fromGit: flags['from-git'],
    });
    if (flags.json) printJson(records);
    else printQuoted(records.map(({ line }) => line));
  },
});
