import { brief } from '../operations/brief.js';
import { programName, write } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Print what someone who starts cold needs, from every branch, in at most 6,000 bytes',
  operands: { usage: '[--file <path>…]', most: Infinity },
  flags: {
    file: {
      value: 'PATH',
      repeatable: true,
      help: 'list the decisions about this path, in place of the files that this branch changes',
    },
  },
  examples: ['brief', 'brief --file src/session.ts src/login.ts'],
  async run({ repo, flags, operands, trailing = [] }) {
    const files = [...(flags.file ?? []), ...operands, ...trailing];
    const { text } = await brief(repo, { files, program: programName() });
    write('stdout', text);
  },
});
