import { groupBy } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import type { Snapshot } from '../core/snapshot.js';
import type { Entry } from '../journal/entry.js';
import { identify } from '../journal/identity.js';
import { storedLines } from './stored-lines.js';

/** Each entry that repeats an earlier one's id, with its finding. `entries` need only be those that may share an id. */
export async function findCopies(
  snapshot: Snapshot,
  entries: readonly Entry[],
): Promise<Map<Entry, Finding>> {
  const lines = await storedLines(snapshot, entries);
  const contentOf = (entry: Entry): string => identify(lines.get(entry) ?? '').content;
  const copies = new Map<Entry, Finding>();
  for (const [id, [first, ...others]] of groupBy(entries, (entry) => entry.id)) {
    if (!first) continue;
    const [place, content] = [`${first.path}:${first.line}`, contentOf(first)];
    for (const other of others) {
      const { path, line } = other;
      copies.set(
        other,
        contentOf(other) === content
          ? {
              rule: 'duplicate',
              path,
              line,
              subject: id,
              message: `event ${id} repeats ${place}; run \`git handoff repair\` to drop the copy`,
            }
          : {
              rule: 'invalid',
              path,
              line,
              subject: id,
              message: `id ${id} has other content at ${place}; give one of them a new id, then run \`git handoff validate\``,
            },
      );
    }
  }
  return copies;
}
