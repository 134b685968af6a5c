// Checks new events against the journal, and appends them. A refusal leaves everything as it was.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { groupBy } from '../core/collections.js';
import { FaultsError, UsageError } from '../core/errors.js';
import { describeProblem, isInvalid } from '../core/findings.js';
import { HANDOFF_FILE, RUNTIME_FOLDER } from '../core/layout.js';
import { listSome, plural } from '../core/text.js';
import { refuseHandWritten, writeHandoff } from '../handoff-file/write.js';
import { checkEvent } from '../journal/check-event.js';
import type { Entry } from '../journal/entry.js';
import {
  type AppendedEvent,
  contextOf,
  type EventDraft,
  type JournalEvent,
  serializeEvent,
} from '../journal/event.js';
import { type CondensedJournal, refuseInvalid } from '../journal/journal.js';
import { parseBatch } from '../journal/parse.js';
import { withinSchemaTimeLimit } from '../journal/schema-time-limit.js';
import { valuesForHelper } from '../journal/python-helper.js';
import { applyReferences } from '../journal/references.js';
import type { Item } from '../journal/state.js';
import { formatInstant } from '../journal/timestamp.js';
import { handoffMarkdown } from '../render/markdown.js';
import { statOf } from '../repo/files.js';
import { unmergedFiles } from '../repo/git-index.js';
import { currentPosition, isMerging, isOffTrunk } from '../repo/head.js';
import { appendLines } from '../repo/line-files.js';
import { type LockedRepository, withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { describeSecret, findSecrets, unescapeJson } from '../secrets/scan.js';
import {
  assembleJournal,
  type OpenedJournal,
  openJournal,
  readCondensedJournal,
} from '../store/read-journal.js';
import { batchChooser } from './choose-batch.js';
import { closesContext, refuseClosingDefaultBranch, withActionsForAfterwards } from './closing.js';
import { writeCopies } from './copy-in.js';
import { nameTwins, nameWhatSessionEnds } from './implied-closings.js';
import { newlyHidden } from './newly-hidden.js';
import { foreignReader, type KnownJournal, resolveReferences } from './references.js';
import { initJournal } from './starter-files.js';

export interface Recorded {
  appended: AppendedEvent[];
  /** The unfinished items that the new events have put out of sight, by closing their context. */
  hidden: Item[];
}

/** A clock that is further ahead than this is broken, and must not drag ours along. */
const MAX_CLOCK_LEAD = 60 * 60 * 1e6;

/** Returns the function that gives a new event its time: now, but after every event of its context, and after the one before. */
function timeGiver(now: Date, entries: readonly Entry[]): (context: string) => number {
  let previous = now.getTime() * 1000 - 1;
  const notBefore = previous;
  const ahead = entries.filter(({ time }) => time > notBefore && time < notBefore + MAX_CLOCK_LEAD);
  return (context) => {
    const times = ahead.filter((entry) => entry.context === context).map(({ time }) => time);
    previous = Math.max(previous, ...times) + 1;
    return previous;
  };
}

function stamp(draft: EventDraft, time: number): JournalEvent {
  const filled = { v: 1, id: randomBytes(16).toString('hex'), ts: formatInstant(time) };
  // The filled fields come first, and cannot be overridden. The round trip drops what is undefined.
  const line = JSON.stringify({ ...filled, ...draft, ...filled });
  const checked = checkEvent(JSON.parse(line));
  if ('faults' in checked)
    throw new UsageError(`the event was not added: ${checked.faults.join('; ')}`);
  const { event } = checked;
  if (!event.agent?.name) throw new UsageError('the event was not added: it names no agent');
  if (event.context_status) event.context_status = event.context_status.toLowerCase();
  const [blank] = valuesForHelper(event, line);
  if (blank)
    throw new UsageError(`the event was not added: ${blank.path.join('.')} must not be blank`);
  return event;
}

async function refuseSecrets(
  drafts: readonly EventDraft[],
  allowed: string[] | undefined,
): Promise<void> {
  const [secret] = await findSecrets(
    drafts.map((draft) => unescapeJson(JSON.stringify(draft))),
    allowed,
  );
  if (secret)
    throw new FaultsError(
      `the event was not added: it holds ${describeProblem(describeSecret(secret))}`,
    );
}

/** Reads the events back as the journal will, with its limits and the repository's own schema. */
async function entriesOrRefusal(
  { reader }: OpenedJournal,
  events: readonly JournalEvent[],
): Promise<Entry[]> {
  const bytes = Buffer.from(events.map(serializeEvent).join('\n'));
  const ownSchema = await reader.rules.ownSchema?.validator();
  const { entries, findings } = withinSchemaTimeLimit(ownSchema, bytes.length, () =>
    parseBatch('', bytes, ownSchema),
  );
  const faults = findings.filter(isInvalid).map(({ message }) => message);
  if (faults.length > 0) throw new FaultsError(`the event was not added: ${faults.join('; ')}`);
  return entries;
}

async function completeDrafts(
  repo: Repository,
  given: readonly EventDraft[],
  { options }: CondensedJournal,
): Promise<EventDraft[]> {
  const position = await currentPosition(repo);
  const placed = given.map((draft) => ({ ...draft, git: draft.git ?? position }));
  await refuseSecrets(given, options.allowSecrets);
  await refuseClosingDefaultBranch(repo, placed, options.trunk);
  const drafts: EventDraft[] = [];
  for (const draft of placed)
    drafts.push(...(await withActionsForAfterwards(repo, draft, options.trunk)));
  return drafts;
}

async function writeEvents(
  repo: LockedRepository,
  { opened }: KnownJournal,
  events: readonly JournalEvent[],
): Promise<AppendedEvent[]> {
  const pathFor = batchChooser(repo);
  const appended: AppendedEvent[] = [];
  for (const event of events) appended.push({ path: await pathFor(event), event });
  for (const [path, inFile] of groupBy(appended, (each) => each.path)) {
    await appendLines(
      repo,
      path,
      await opened.snapshot.read(path),
      inFile.map(({ event }) => serializeEvent(event)),
    );
  }
  return appended;
}

/** For a caller that has read the journal under the lock. */
export async function appendToJournal(
  repo: LockedRepository,
  known: KnownJournal,
  given: readonly EventDraft[],
): Promise<Recorded> {
  const { opened, journal } = known;
  refuseInvalid(journal, 'the event was not added');
  const drafts = await completeDrafts(repo, given, journal);
  const seen = known.entries ?? journal.keptEntries;
  const timeFor = timeGiver(repo.now(), seen);
  const events = drafts.map((draft) => stamp(draft, timeFor(contextOf(draft.git))));

  const readForeign = foreignReader(known);
  const { copies, namingStart } = await resolveReferences(known, events, readForeign);
  const copied = copies.flatMap((copy) => copy.events.map(({ entry }) => entry));
  const entries =
    copied.length > 0
      ? applyReferences([...journal.keptEntries, ...copied]).entries
      : journal.keptEntries;
  nameTwins(events, entries);
  for (const event of events.filter(({ type }) => type === 'session_end')) {
    await nameWhatSessionEnds(repo, event, entries, namingStart.has(event));
  }
  const added = await entriesOrRefusal(opened, events);
  const hidden = drafts.some(closesContext)
    ? await newlyHidden(known, known.entries ?? entries, added, readForeign)
    : [];

  if (!opened.config.exists) await initJournal(repo);
  const copiedIn = await writeCopies(repo, opened.snapshot, copies);
  if (copiedIn.length > 0)
    repo.listener.note(
      `copied in ${plural(copiedIn.length, 'event')} from ${listSome([...new Set(copies.map(({ source }) => source))])}, which references here need; commit that before you merge or switch branches`,
    );
  return { appended: await writeEvents(repo, known, events), hidden };
}

async function willBeRenderedByMerge(repo: Repository): Promise<boolean> {
  if (!(await isMerging(repo))) return false;
  const hasHooks = statOf(join(repo.gitFolders.common, RUNTIME_FOLDER, 'hooks')) !== undefined;
  return hasHooks && !repo.prefix && !(await unmergedFiles(repo)).has(HANDOFF_FILE);
}

/** Off the trunk a changed HANDOFF.md would only stop the next pull. */
async function renderAfterwards(
  repo: LockedRepository,
  { options }: CondensedJournal,
): Promise<void> {
  if (await isOffTrunk(repo, options.trunk)) {
    repo.listener.note(
      `${HANDOFF_FILE} is rendered on ${options.trunk} only; \`git handoff status\` has this branch's state`,
    );
    return;
  }
  if (await willBeRenderedByMerge(repo)) {
    repo.listener.note(
      `${HANDOFF_FILE} stays as git has staged it, so that --abort still works; the commit renders it`,
    );
    return;
  }
  await writeHandoff(
    repo,
    handoffMarkdown(await readCondensedJournal(repo, await workingSnapshot(repo))),
  );
}

export function appendEvents(
  repo: Repository,
  drafts: readonly EventDraft[],
  { render = false } = {},
): Promise<Recorded> {
  return withWriteLock(repo, async (locked) => {
    const opened = await openJournal(locked, await workingSnapshot(locked));
    const journal = await assembleJournal(opened);
    if (render) refuseHandWritten(await opened.snapshot.read(HANDOFF_FILE));
    const recorded = await appendToJournal(locked, { opened, journal }, drafts);
    if (render) await renderAfterwards(locked, journal);
    return recorded;
  });
}
