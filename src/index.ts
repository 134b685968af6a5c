// The public API. The commands are built from the same functions.
import type { AppendedEvent, EventDraft } from './journal/event.js';
import type { Journal } from './journal/journal.js';
import { reduceState, type State } from './journal/state.js';
import { readJournal as readSnapshot, refuseInvalid } from './store/read-journal.js';
import { renderHandoff } from './render/markdown.js';
import { withRepository } from './repo/repository.js';
import { snapshotAt } from './repo/working-tree.js';
import { appendEvents } from './recording/append.js';

export { Refusal } from './core/errors.js';
export type { Finding } from './core/findings.js';
export type { Entry } from './journal/entry.js';
export type { JournalEvent } from './journal/event.js';
export type { Item } from './journal/state.js';
export type { AppendedEvent, EventDraft, Journal, State };

/** Reads the journal of the repository around `folder`: its working tree, or the revision `rev`. Faults are in `findings`. */
export function readJournal(folder = '.', { rev }: { rev?: string } = {}): Promise<Journal> {
  return withRepository(folder, async (repo) =>
    readSnapshot(repo, await snapshotAt(repo, rev), { complete: true }),
  );
}

/** What is open, uncapped and newest first. */
export function reduce(journal: Journal): State {
  return reduceState(journal.entries);
}

/** The text of HANDOFF.md. Throws a `Refusal` if the journal has faults. */
export function render(journal: Journal, { limit }: { limit?: number } = {}): string {
  refuseInvalid(journal, 'it was not rendered');
  return renderHandoff(journal, limit);
}

/** Appends one event, with every check that `add` makes. Rejects with a `Refusal`, and writes nothing, if one fails. */
export function appendEvent(
  folder: string,
  draft: EventDraft,
  options: { render?: boolean } = {},
): Promise<AppendedEvent> {
  return withRepository(
    folder,
    async (repo) => (await appendEvents(repo, [draft], options))[0] as AppendedEvent,
  );
}
