import { verdictOf } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import { checkHandoff, renderHandoff } from '../operations/render.js';
import { printVerdict } from '../terminal/findings.js';
import { print, write } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { numberFrom, REV_FLAG } from './flags.js';

export default defineCommand({
  summary: 'Write HANDOFF.md from the journal',
  flags: {
    limit: {
      value: 'N',
      help: 'how many recent events to list (default: from .handoff/config.json)',
    },
    stdout: { help: 'print it instead' },
    rev: REV_FLAG,
    check: { help: 'write nothing, and exit 1 if HANDOFF.md is stale' },
  },
  examples: ['render', 'render --stdout --rev origin/main', 'render --check'],
  async run({ repo, flags }) {
    const { rev } = flags;
    const limit = numberFrom('limit', flags.limit);
    if (flags.check) {
      const findings = await checkHandoff(repo, { rev });
      printVerdict(
        'stdout',
        verdictOf(findings, () => true),
      );
      return findings.length > 0 ? 1 : 0;
    }
    const { text, changed } = await renderHandoff(repo, { rev, limit, dryRun: flags.stdout });
    if (flags.stdout) write('stdout', text);
    else print(changed ? `rendered ${HANDOFF_FILE}` : `${HANDOFF_FILE} is up to date`);
    return 0;
  },
});
