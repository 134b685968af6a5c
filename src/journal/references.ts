import type { Finding } from '../core/findings.js';
import { actionIndexOf, type Entry, targetOf } from './entry.js';

export interface Linked {
  entries: Entry[];
  /** Session ends that name more than one start. */
  ambiguousEnds: Entry[];
}

/** Whether `ref` names the event itself or one of its next actions. */
export function isRefInto(ref: string, target: Entry): boolean {
  return ref === target.id || actionIndexOf(ref) < (target.actions?.length ?? 0);
}

/** Closes what `entry` names among `targets`, and notes on it what it names in vain. Returns how many session starts it ends. */
function closeTargets(entry: Entry, targets: ReadonlyMap<string, Entry>): number {
  const starts = new Set<Entry>();
  const unknownRefs: string[] = [];
  for (const ref of entry.refs ?? []) {
    const target = targets.get(targetOf(ref));
    if (!target || !isRefInto(ref, target)) {
      unknownRefs.push(ref);
    } else if (ref === target.id) {
      target.open = false;
      if (entry.type === 'session_end' && target.type === 'session_start') starts.add(target);
    } else if (target.actions) {
      target.actions[actionIndexOf(ref)] = null;
    }
  }
  entry.unknownRefs = unknownRefs.length > 0 ? unknownRefs : undefined;
  if (starts.size > 0) entry.paired = true;
  return starts.size;
}

/** Closes what the entries resolve or supersede among themselves. The input is left as it is. */
export function applyReferences(entries: readonly Entry[]): Linked {
  const named = new Set<string>();
  for (const { refs } of entries) refs?.forEach((ref) => named.add(targetOf(ref)));

  // Only the entries that will change are copied.
  const targets = new Map<string, Entry>();
  const linked = entries.map((entry) => {
    if (!named.has(entry.id)) return entry.refs ? { ...entry } : entry;
    const copy = { ...entry, actions: entry.actions?.slice() };
    targets.set(entry.id, copy);
    return copy;
  });

  const ambiguousEnds: Entry[] = [];
  for (const entry of linked) {
    if (entry.refs && closeTargets(entry, targets) > 1) ambiguousEnds.push(entry);
  }
  return { entries: linked, ambiguousEnds };
}

/** The ids of the events that the entries name and the journal lacks. */
export function unknownIdsOf(entries: readonly Entry[]): Set<string> {
  const unsettled = entries.filter((entry) => entry.unknownRefs);
  return new Set(unsettled.flatMap((entry) => entry.unknownRefs ?? []).map(targetOf));
}

function ambiguousEndFinding({ id, path, line }: Entry): Finding {
  return {
    rule: 'invalid',
    path,
    line,
    subject: `starts ${id}`,
    message: `session_end ${id} names more than one session_start`,
    fix: 'keep one of them, then run `git handoff validate`',
  };
}

function unknownRefFinding(
  { id, path, line }: Entry,
  ref: string,
  archived: Entry | undefined,
): Finding {
  if (archived && isRefInto(ref, archived)) {
    const message = `${ref} is archived, where the Python helper does not look`;
    return { rule: 'advice', path, line, message, fix: '`git handoff repair` copies it back' };
  }
  return {
    rule: 'unknown-reference',
    path,
    line,
    subject: `${id} ${ref}`,
    message: `unknown reference ${ref}`,
    fix: 'if it is on another branch, the next `git handoff add` or `git handoff repair` copies it in; if it is mistyped, correct it',
  };
}

/** `archived` holds the archive's entries for the ids that the journal lacks. */
export function referenceFindings(
  { entries, ambiguousEnds }: Linked,
  archived: ReadonlyMap<string, Entry>,
): Finding[] {
  const findings = ambiguousEnds.map(ambiguousEndFinding);
  for (const entry of entries) {
    entry.unknownRefs?.forEach((ref) =>
      findings.push(unknownRefFinding(entry, ref, archived.get(targetOf(ref)))),
    );
  }
  return findings;
}
