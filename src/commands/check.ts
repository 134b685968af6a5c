import { check } from '../operations/check.js';
import { printAnnotations, printVerdict, tally } from '../terminal/findings.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Apply the pre-push rules to a range of commits, for CI; needs no install',
  operands: { usage: '[<base>..<tip>]', most: 1 },
  flags: {},
  examples: ['check', 'check origin/main..HEAD'],
  async run({ repo, operands: [range] }) {
    const { base, tip, ...verdict } = await check(repo, { range });
    if (repo.env.GITHUB_ACTIONS) printAnnotations(verdict);
    else printVerdict('stdout', verdict);
    const start = base ? `${base.slice(0, 12)}..` : '';
    print(`checked ${start}${tip.slice(0, 12)}: ${tally(verdict)}`);
    return verdict.errors.length > 0 ? 1 : 0;
  },
});
