import { tail } from '../operations/tail.js';
import { warn } from '../terminal/findings.js';
import { printJsonLines } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { numberFrom } from './flags.js';

export default defineCommand({
  summary: 'Print the newest events first, as JSON Lines',
  flags: { limit: { value: 'N', help: 'how many (default: 20)' } },
  examples: ['tail', 'tail --limit 5'],
  async run({ repo, flags }) {
    const { lines, findings } = await tail(repo, { limit: numberFrom('limit', flags.limit) });
    printJsonLines(lines);
    warn(findings);
    return findings.length > 0 ? 1 : 0;
  },
});
