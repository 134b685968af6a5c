import { UsageError } from '../core/errors.js';
import { diff } from '../operations/diff.js';
import { markdownDiff } from '../render/markdown-diff.js';
import { describeDiff } from '../render/plain-text.js';
import { printJson, printQuoted, write } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { JSON_FLAG } from './flags.js';

export default defineCommand({
  summary: 'Show what opened and closed between two revisions',
  operands: { usage: '<A> [<B>]', most: 2 },
  flags: { json: JSON_FLAG, markdown: { help: 'print Markdown, for a job summary or a comment' } },
  examples: ['diff HEAD~5', 'diff origin/main...HEAD --markdown'],
  async run({ repo, flags, operands: [from, to] }) {
    if (from === undefined)
      throw new UsageError('diff needs a revision, as in `git handoff diff HEAD~1`');
    if (flags.json && flags.markdown) throw new UsageError('give diff either --json or --markdown');
    const changes = await diff(repo, { from, to });
    if (flags.json) return printJson(changes);
    if (flags.markdown) return write('stdout', markdownDiff(changes));
    const lines = describeDiff(changes);
    return printQuoted(lines.length > 0 ? lines : ['nothing opened or closed']);
  },
});
