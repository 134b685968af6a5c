import type { Finding } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { STATE_FILES } from '../core/hook-table.js';
import { remember, remembered } from '../repo/remembered.js';
import type { Repository } from '../repo/repository.js';

/**
 * The findings that are worth a warning in passing. A cherry-pick often brings a reference without
 * its target, which stops nothing, so each is mentioned once in a clone. `validate` always lists them.
 */
export function worthMentioning(repo: Repository, findings: readonly Finding[]): Finding[] {
  const isUnknownReference = ({ rule }: Finding): boolean => rule === 'unknown-reference';
  if (!findings.some(isUnknownReference)) return [...findings];
  const keyOf = ({ subject = '' }: Finding): string => hashOf(subject, 16);
  const mentioned = remembered(repo, STATE_FILES.warned);
  const fresh = findings.filter(
    (finding) => !isUnknownReference(finding) || !mentioned.has(keyOf(finding)),
  );
  remember(repo, STATE_FILES.warned, fresh.filter(isUnknownReference).map(keyOf));
  return fresh;
}
