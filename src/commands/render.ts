import { isInvalid, verdictOf } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import type { Journal } from '../journal/journal.js';
import { faultsOf } from '../checks/faults.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import { readJournal, refuseInvalid, refuseMissing } from '../store/read-journal.js';
import { renderHandoff } from '../render/markdown.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { printVerdict, warn } from '../terminal/findings.js';
import { print, write } from '../terminal/output.js';
import { writeHandoff } from '../handoff-file/write.js';
import { countFrom, defineCommand, REV_FLAG } from './command.js';

async function check(repo: Repository, rev: string | undefined): Promise<number> {
  const snapshot = await snapshotAt(repo, rev);
  const journal = await readJournal(repo, snapshot);
  const finding = await handoffFinding(snapshot, journal, 'run `git handoff render`');
  const verdict = verdictOf(finding ? [finding] : journal.findings.filter(isInvalid), () => true);
  await printVerdict('stdout', verdict);
  return verdict.errors.length > 0 ? 1 : 0;
}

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
  writes: (flags) => !flags.stdout && !flags.check,
  async run({ repo, flags }) {
    const limit = countFrom('limit', flags.limit);
    if (flags.check) return check(repo, flags.rev);
    const readValid = async (): Promise<Journal> => {
      const journal = await readJournal(repo, await snapshotAt(repo, flags.rev), { recent: limit });
      refuseInvalid(journal, `${HANDOFF_FILE} was not rendered`);
      await warn(faultsOf(journal));
      return journal;
    };
    if (flags.stdout) return write('stdout', renderHandoff(await readValid(), limit));
    const changed = await withWriteLock(repo, async () => {
      const journal = await readValid();
      refuseMissing(journal);
      return writeHandoff(repo, renderHandoff(journal, limit));
    });
    return print(changed ? `rendered ${HANDOFF_FILE}` : `${HANDOFF_FILE} is up to date`);
  },
});
