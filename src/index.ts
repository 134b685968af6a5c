// The library: the operations that the commands call, each taking a folder in place of a repository.
import type { AppendedEvent, EventDraft } from './journal/event.js';
import { asCondensed, type Journal, refuseInvalid } from './journal/journal.js';
import { reduceState, type State } from './journal/state.js';
import * as operations from './operations/index.js';
import { appendEvents } from './recording/append.js';
import { handoffMarkdown } from './render/markdown.js';
import { type Repository, withRepository } from './repo/repository.js';
import { forAnyWorktree, type Listener, SILENT, type Surroundings } from './repo/surroundings.js';
import { snapshotAt } from './repo/working-tree.js';
import { readCompleteJournal } from './store/read-journal.js';

export { FaultsError, GitError, Refusal, type RefusalCode, UsageError } from './core/errors.js';
export type { Finding, Verdict } from './core/findings.js';
export type { StateDiff } from './journal/diff.js';
export type { Entry } from './journal/entry.js';
export type { JournalEvent } from './journal/event.js';
export type { Claim } from './journal/claims.js';
export type { EventState, Item, Resolution } from './journal/state.js';
export type * from './operations/index.js';
export type { AppendedEvent, EventDraft, Journal, Listener, State };

/** What a call may be given in place of this process's own environment and clock. */
export interface CallSettings extends Partial<Pick<Surroundings, 'env' | 'now'>> {
  /** Hears the notes and warnings that the command would print. */
  listener?: Partial<Listener>;
}

/** The options may be left out where the operation has a default for them. */
type Call<Options, Result> = undefined extends Options
  ? (folder: string, options?: Options, settings?: CallSettings) => Promise<Result>
  : (folder: string, options: Options, settings?: CallSettings) => Promise<Result>;

function inFolder<Arguments extends [options?: object], Result>(
  operation: (repo: Repository, ...options: Arguments) => Promise<Result>,
): Call<Arguments[0], Result> {
  function call(
    folder: string,
    options: Arguments[0],
    { listener, ...settings }: CallSettings = {},
  ): Promise<Result> {
    const surroundings = { ...settings, listener: { ...SILENT, ...listener } };
    // A caller in a hook passes git's variables on with the rest, but only `folder` says which repository is meant.
    if (settings.env) surroundings.env = forAnyWorktree(settings.env);
    return withRepository(
      folder,
      (repo) => operation(repo, ...([options] as unknown as Arguments)),
      surroundings,
    );
  }
  return call as Call<Arguments[0], Result>;
}

export const add = inFolder(operations.add);
export const archive = inFolder(operations.archive);
export const brief = inFolder(operations.brief);
export const check = inFolder(operations.check);
export const checkHandoff = inFolder(operations.checkHandoff);
export const claim = inFolder(operations.claim);
export const close = inFolder(operations.close);
export const diff = inFolder(operations.diff);
export const doctor = inFolder(operations.doctor);
export const history = inFolder(operations.history);
export const init = inFolder(operations.init);
export const install = inFolder(operations.install);
export const log = inFolder(operations.log);
export const renderHandoff = inFolder(operations.renderHandoff);
export const repair = inFolder<[], operations.RepairResult>(operations.repair);
export const report = inFolder(operations.report);
export const search = inFolder(operations.search);
export const show = inFolder(operations.show);
export const status = inFolder(operations.status);
export const sync = inFolder(operations.sync);
export const tail = inFolder(operations.tail);
export const uninstall = inFolder(operations.uninstall);
export const validate = inFolder(operations.validate);

/** Reads every event of the repository around `folder`: its working tree, or the revision `rev`. Faults are in `findings`. */
export function readJournal(folder = '.', { rev }: { rev?: string } = {}): Promise<Journal> {
  return withRepository(folder, async (repo) =>
    readCompleteJournal(repo, await snapshotAt(repo, rev)),
  );
}

/** What is open, uncapped. */
export function reduce(journal: Journal): State {
  return reduceState(journal.entries);
}

/** The text of HANDOFF.md. Throws a `Refusal` if the journal has faults. */
export function render(journal: Journal, { limit }: { limit?: number } = {}): string {
  refuseInvalid(journal, 'it was not rendered');
  return handoffMarkdown(asCondensed(journal), limit);
}

/** Appends an event with any type and any further fields. Rejects with a `Refusal`, and writes nothing, if a check of `add` fails. */
export function appendEvent(
  folder: string,
  draft: EventDraft,
  options: { render?: boolean } = {},
): Promise<AppendedEvent> {
  return withRepository(folder, async (repo) => {
    const { appended } = await appendEvents(repo, [draft], options);
    return appended[0] as AppendedEvent;
  });
}
