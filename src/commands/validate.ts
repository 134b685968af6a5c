import { type Finding, verdictOf } from '../core/findings.js';
import { plural } from '../core/text.js';
import { readScannedJournal } from '../checks/faults.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import { isOffTrunk } from '../repo/head.js';
import { snapshotAt } from '../repo/working-tree.js';
import { printVerdict, tally } from '../terminal/findings.js';
import { print, printJson } from '../terminal/output.js';
import { defineCommand, JSON_FLAG, REV_FLAG } from './command.js';

export default defineCommand({
  summary: 'Check the journal, its config and the history; exit 1 on faults',
  flags: { rev: REV_FLAG, json: JSON_FLAG },
  examples: ['validate', 'validate --rev HEAD --json'],
  async run({ repo, flags }) {
    const snapshot = await snapshotAt(repo, flags.rev);
    const journal = await readScannedJournal(repo, snapshot);
    const stale = (await isOffTrunk(repo, journal.options.trunk))
      ? undefined
      : await handoffFinding(snapshot, journal, 'the next commit or `git handoff render` mends it');
    const verdict = verdictOf(
      [...journal.findings, ...(stale ? [stale] : [])],
      ({ rule }) => rule !== 'advice' && rule !== 'stale',
    );
    const valid = verdict.errors.length === 0;
    if (flags.json) {
      const published = ({ rule, path, line, message }: Finding): Finding => ({
        rule,
        path,
        line,
        message,
      });
      printJson({
        valid,
        events: journal.events,
        errors: verdict.errors.map(published),
        warnings: verdict.warnings.map(published),
      });
    } else {
      await printVerdict('stdout', verdict);
      print(
        `${journal.exists ? plural(journal.events, 'event') : 'no journal'}: ${tally(verdict)}`,
      );
    }
    return valid ? 0 : 1;
  },
});
