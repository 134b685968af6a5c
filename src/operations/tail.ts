import { type Finding, isInvalid } from '../core/findings.js';
import { newest } from '../journal/entry.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { storedLines } from '../store/stored-lines.js';
import { checkCount } from './options.js';

export interface Tail {
  /** Each event's JSON, as it is stored. */
  lines: string[];
  findings: Finding[];
}

/** The newest events, newest first. */
export async function tail(
  repo: Repository,
  { limit = 20 }: { limit?: number } = {},
): Promise<Tail> {
  checkCount('limit', limit);
  const snapshot = await workingSnapshot(repo);
  const journal = await readCondensedJournal(repo, snapshot, { recent: limit });
  const entries = newest(journal.keptEntries, limit);
  const stored = await storedLines(snapshot, entries);
  return {
    lines: entries.map((entry) => stored.get(entry)?.trim() ?? ''),
    findings: journal.findings.filter(isInvalid),
  };
}
