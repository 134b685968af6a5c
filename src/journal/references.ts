import type { Finding } from '../core/findings.js';
import { actionRef, type Entry, targetOf } from './entry.js';

export interface Linked {
  entries: Entry[];
  /** Session ends that name more than one start. */
  ambiguousEnds: Entry[];
}

/** Whether `ref` names the event itself or one of its next actions. */
function isRefInto(ref: string, target: Entry): boolean {
  return (
    ref === target.id ||
    (target.actions?.some((_, index) => actionRef(target.id, index) === ref) ?? false)
  );
}

/** Closes what the entries resolve or supersede among themselves. The input is left as it is. */
export function applyReferences(entries: readonly Entry[]): Linked {
  const targets = new Map<string, Entry | undefined>();
  for (const entry of entries)
    if (entry.refs) for (const ref of entry.refs) targets.set(targetOf(ref), undefined);
  const linked = entries.map((entry) => {
    if (!targets.has(entry.id)) return entry.refs ? { ...entry } : entry;
    const copy = { ...entry, actions: entry.actions?.slice() };
    targets.set(entry.id, copy);
    return copy;
  });

  const ambiguousEnds: Entry[] = [];
  for (const entry of linked) {
    if (!entry.refs) continue;
    const starts = new Set<Entry>();
    entry.unknownRefs = undefined;
    for (const ref of entry.refs) {
      const target = targets.get(targetOf(ref));
      if (!target || !isRefInto(ref, target)) {
        (entry.unknownRefs ??= []).push(ref);
      } else if (ref === target.id) {
        target.open = false;
        if (entry.type === 'session_end' && target.type === 'session_start') starts.add(target);
      } else if (target.actions) {
        target.actions[Number(ref.slice(ref.lastIndexOf(':') + 1)) - 1] = null;
      }
    }
    if (starts.size > 0) entry.paired = true;
    if (starts.size > 1) ambiguousEnds.push(entry);
  }
  return { entries: linked, ambiguousEnds };
}

/** `archived` holds the archive's entries for the ids that the journal lacks. */
export function referenceFindings(
  { entries, ambiguousEnds }: Linked,
  archived: ReadonlyMap<string, Entry>,
): Finding[] {
  const findings = ambiguousEnds.map(({ id, path, line }): Finding => ({
    rule: 'invalid',
    path,
    line,
    subject: `starts ${id}`,
    message: `session_end ${id} names more than one session_start; keep one of them, then run \`git handoff validate\``,
  }));
  for (const { id, path, line, unknownRefs } of entries) {
    for (const ref of unknownRefs ?? []) {
      const target = archived.get(targetOf(ref));
      findings.push(
        target && isRefInto(ref, target)
          ? {
              rule: 'advice',
              path,
              line,
              message: `${ref} is archived, where the Python helper does not look; \`git handoff repair\` copies it back`,
            }
          : {
              rule: 'unknown-reference',
              path,
              line,
              subject: `${id} ${ref}`,
              message: `unknown reference ${ref}; copy a whole one from \`git handoff status\`, or run \`git handoff repair\` if it is on another branch`,
            },
      );
    }
  }
  return findings;
}
