import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { textOf } from '../core/text.js';
import type { Journal } from '../journal/journal.js';
import { unreadableFinding } from '../store/read-config.js';
import { isValid } from '../store/read-journal.js';
import { isFresh, originOf } from '../render/freshness.js';

export const HAND_WRITTEN =
  'written by hand, so it is left alone; `git handoff install --adopt` keeps it under .handoff/archive/ and generates a new one';

/**
 * What is amiss with a snapshot's HANDOFF.md: `stale` if rendering would mend it (`fix` says how), else `advice`.
 * A journal with faults has no render to compare with.
 */
export async function handoffFinding(
  snapshot: Snapshot,
  journal: Journal,
  fix: string,
): Promise<Finding | undefined> {
  if (!journal.exists || !isValid(journal)) return undefined;
  const read = await snapshot.read(HANDOFF_FILE).catch(unreadableFinding);
  if (read && !Buffer.isBuffer(read)) return { ...read, rule: 'advice' };
  const text = textOf(read);
  if (isFresh(text, journal)) return undefined;
  const origin = originOf(text);
  if (origin === 'hand-written')
    return { rule: 'advice', path: HANDOFF_FILE, line: 1, message: HAND_WRITTEN };
  const problem =
    origin === 'none'
      ? 'missing'
      : origin === 'edited'
        ? 'edited since it was generated'
        : 'stale: it was not rendered from this journal';
  return { rule: 'stale', path: HANDOFF_FILE, line: 1, message: `${problem}; ${fix}` };
}
