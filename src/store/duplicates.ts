import { groupBy } from '../core/collections.js';
import { type Finding, placeOf } from '../core/findings.js';
import type { Snapshot } from '../core/snapshot.js';
import type { Entry } from '../journal/entry.js';
import { identify } from '../journal/identity.js';
import { storedLines } from './stored-lines.js';

function copyFinding({ id, path, line }: Entry, first: Entry, isSameEvent: boolean): Finding {
  const place = { path, line, subject: id };
  if (isSameEvent) {
    const message = `event ${id} repeats ${placeOf(first)}`;
    return {
      rule: 'duplicate',
      ...place,
      message,
      fix: 'run `git handoff repair` to drop the copy',
    };
  }
  const message = `id ${id} has other content at ${placeOf(first)}`;
  return {
    rule: 'invalid',
    ...place,
    message,
    fix: 'give one of them a new id, then run `git handoff validate`',
  };
}

/** Each entry that repeats an earlier one's id, with its finding. `entries` need only be those that may share an id. */
export async function findCopies(
  snapshot: Snapshot,
  entries: readonly Entry[],
): Promise<Map<Entry, Finding>> {
  const lines = await storedLines(snapshot, entries);
  const contentOf = (entry: Entry): string => identify(lines.get(entry) ?? '').content;
  const copies = new Map<Entry, Finding>();
  for (const [first, ...others] of groupBy(entries, (entry) => entry.id).values()) {
    if (!first) continue;
    const content = contentOf(first);
    for (const other of others)
      copies.set(other, copyFinding(other, first, contentOf(other) === content));
  }
  return copies;
}
