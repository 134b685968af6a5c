import { report } from '../operations/report.js';
import { warn } from '../terminal/findings.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Write one HTML page about every branch, for a browser, and print its path',
  flags: {
    out: { value: 'FILE', help: 'where to write it; by default, in the git directory' },
  },
  examples: ['report', 'report --out ../report.html'],
  async run({ repo, flags }) {
    const { path, findings } = await report(repo, { out: flags.out });
    warn(findings);
    print(path);
  },
});
