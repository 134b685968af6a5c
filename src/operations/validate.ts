import { readScannedJournal } from '../checks/faults.js';
import { type Finding, type Verdict, verdictOf } from '../core/findings.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import { isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';

export interface Validation extends Verdict {
  valid: boolean;
  /** False where there is no journal. */
  exists: boolean;
  events: number;
}

function isFault({ rule }: Finding): boolean {
  return rule !== 'advice' && rule !== 'stale';
}

/** The subject of a secret is a hash of it, which is not for showing. */
function withoutSubject({ rule, path, line, message, fix }: Finding): Finding {
  return { rule, path, line, message, fix };
}

/** Every fault and warning of the journal, its config and the other files under `.handoff/`. */
export async function validate(
  repo: Repository,
  { rev }: { rev?: string } = {},
): Promise<Validation> {
  const snapshot = await snapshotAt(repo, rev);
  const journal = await readScannedJournal(repo, snapshot);
  const findings = [...journal.findings];
  if (!(await isOffTrunk(repo, journal.options.trunk))) {
    const stale = await handoffFinding(
      snapshot,
      journal,
      'the next commit or `git handoff render` mends it',
    );
    if (stale) findings.push(stale);
  }
  const { errors, warnings } = verdictOf(findings.map(withoutSubject), isFault);
  return {
    valid: errors.length === 0,
    exists: journal.exists,
    events: journal.events,
    errors,
    warnings,
  };
}
