import { UsageError } from '../core/errors.js';
import { show } from '../operations/show.js';
import { showText } from '../operations/text.js';
import { printJson, printQuoted } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { JSON_FLAG } from './flags.js';

export default defineCommand({
  summary: 'Print one event whole: its reasons, its state, what it closed and what closed it',
  operands: { usage: '<ref>', most: 1 },
  flags: {
    all: { help: 'also say what other branches have answered or claimed' },
    json: JSON_FLAG,
  },
  examples: ['show 3f9a1c20', 'show 3f9a --json'],
  async run({ repo, flags, operands: [ref] }) {
    if (!ref?.trim())
      throw new UsageError('show needs a reference, as `git handoff status` prints them');
    const shown = await show(repo, { ref, all: flags.all });
    if (flags.json) printJson(shown);
    else printQuoted(showText(shown, repo.now()));
  },
});
