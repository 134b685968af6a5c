import { HANDOFF_FOLDER } from '../core/layout.js';
import { log } from '../operations/log.js';
import { note } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Add a line to .handoff/HISTORY.md for a transition that no commit shows',
  operands: { usage: '<tag> [<outcome>] [-- <command…>]', most: Infinity },
  flags: {
    check: { value: 'NAME', help: 'what to call the check if it fails (default: the command)' },
    iter: { value: 'N/MAX', help: 'spec-loop: the iteration' },
    mode: { value: 'task|fix', help: 'spec-loop: what the iteration did' },
    verify: { value: 'passed|failed', help: 'spec-loop: how its verification ended' },
  },
  examples: [
    'log spec-verify --check unit-tests -- npm test',
    'log spec-verify "FAILED (lint)"',
    'log spec-loop --iter 3/25 --mode task --verify passed "task 2.1 done"',
  ],
  async run({ repo, flags, operands: [tag = '', ...words], trailing }) {
    const { line, exitCode } = await log(repo, {
      ...flags,
      tag,
      outcome: words.join(' '),
      command: trailing,
    });
    if (!line) note(`nothing was logged, because there is no ${HANDOFF_FOLDER}/ here`);
    return exitCode;
  },
});
