import { isInvalid } from '../core/findings.js';
import { newest } from '../journal/entry.js';
import { readJournal } from '../store/read-journal.js';
import { storedLines } from '../store/stored-lines.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { warn } from '../terminal/findings.js';
import { printJsonLines } from '../terminal/output.js';
import { countFrom, defineCommand } from './command.js';

export default defineCommand({
  summary: 'Print the newest events first, as JSON Lines',
  flags: { limit: { value: 'N', help: 'how many (default: 20)' } },
  examples: ['tail', 'tail --limit 5'],
  async run({ repo, flags }) {
    const limit = countFrom('limit', flags.limit) ?? 20;
    const snapshot = await workingSnapshot(repo);
    const journal = await readJournal(repo, snapshot, { recent: limit });
    const entries = newest(journal.entries, limit);
    const lines = await storedLines(snapshot, entries);
    printJsonLines(entries.map((entry) => lines.get(entry)?.trim() ?? ''));
    const faults = journal.findings.filter(isInvalid);
    await warn(faults);
    return faults.length > 0 ? 1 : 0;
  },
});
