import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { textOf } from '../core/text.js';
import { type CondensedJournal, isValid } from '../journal/journal.js';
import { isFresh, originOf } from '../render/freshness.js';
import { unreadableFinding } from '../store/read-config.js';

export const HAND_WRITTEN: Finding = {
  rule: 'advice',
  path: HANDOFF_FILE,
  line: 1,
  message: 'written by hand, so it is left alone',
  fix: '`git handoff install --adopt` keeps it under .handoff/archive/ and generates a new one',
};

const NOT_RENDERED_FROM_THIS = 'stale: it was not rendered from this journal';
const WHY_STALE = {
  none: 'missing',
  edited: 'edited since it was generated',
  generated: NOT_RENDERED_FROM_THIS,
  helper: NOT_RENDERED_FROM_THIS,
};

/**
 * What is amiss with a snapshot's HANDOFF.md: `stale` if rendering would mend it (`fix` says how), else `advice`.
 * A journal with faults has no render to compare with.
 */
export async function handoffFinding(
  snapshot: Snapshot,
  journal: CondensedJournal,
  fix: string,
): Promise<Finding | undefined> {
  if (!journal.exists || !isValid(journal)) return undefined;
  let text: string;
  try {
    text = textOf(await snapshot.read(HANDOFF_FILE));
  } catch (error) {
    return { ...unreadableFinding(error), rule: 'advice' };
  }
  if (isFresh(text, journal)) return undefined;
  const origin = originOf(text);
  if (origin === 'hand-written') return HAND_WRITTEN;
  return { rule: 'stale', path: HANDOFF_FILE, line: 1, message: WHY_STALE[origin], fix };
}
