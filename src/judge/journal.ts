import { type Finding, introduced, type Verdict, verdictOf } from '../core/findings.js';
import { HISTORY_FILE } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { readLog } from '../history/log.js';
import type { Journal } from '../journal/journal.js';
import { readJournal } from '../read/journal.js';
import type { Repository } from '../repo/repository.js';
import { secretFindings } from '../secrets/scan.js';

/** Every finding of one snapshot, secrets in its events and history lines included. */
export async function readScannedJournal(repo: Repository, snapshot: Snapshot): Promise<Journal> {
  const journal = await readJournal(repo, snapshot, { secrets: true });
  const paths = [HISTORY_FILE, ...(await readLog(snapshot)).fragments.keys()];
  const files = await Promise.all(
    paths.map(async (path) => ({
      path,
      bytes: (await snapshot.read(path).catch(ignoreUnreadable)) ?? Buffer.alloc(0),
    })),
  );
  return {
    ...journal,
    findings: [...journal.findings, ...(await secretFindings(files, journal.options.allowSecrets))],
  };
}

/** The findings that a hook mentions. Advice is for `validate`. */
export function faultsOf(journal: Journal): Finding[] {
  return journal.findings.filter(({ rule }) => rule !== 'advice');
}

/** Blocks on the faults that `mayBlock` picks and that none of `parents` already had. The others warn. */
export async function judgeAgainst(
  repo: Repository,
  journal: Journal,
  parents: readonly Snapshot[],
  mayBlock: (finding: Finding) => boolean,
): Promise<Verdict> {
  const faults = faultsOf(journal);
  const inherited: Finding[][] = [];
  if (faults.some(mayBlock))
    for (const parent of parents) inherited.push((await readJournal(repo, parent)).findings);
  const blocking = introduced(faults.filter(mayBlock), inherited.flat());
  return verdictOf(faults, (finding) => blocking.has(finding));
}
