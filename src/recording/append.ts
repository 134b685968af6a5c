import { randomBytes } from 'node:crypto';
import { groupBy } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { HANDOFF_FILE } from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { rawLinesOf, withLines } from '../core/text.js';
import { checkEvent } from '../journal/check-event.js';
import { entryOf } from '../journal/entry.js';
import {
  type AppendedEvent,
  type EventDraft,
  type GitPosition,
  type JournalEvent,
  serializeEvent,
} from '../journal/event.js';
import { batchChooser } from './choose-batch.js';
import { matchSessions } from '../journal/sessions.js';
import { reduceState } from '../journal/state.js';
import { formatInstant, instantOf } from '../journal/timestamp.js';
import { readConfig } from '../store/read-config.js';
import { describeProblem, isInvalid } from '../core/findings.js';
import { refuseInvalid } from '../journal/journal.js';
import { defaultBranches } from '../repo/refs.js';
import { readCompleteJournal, readCondensedJournal } from '../store/read-journal.js';
import { handoffMarkdown } from '../render/markdown.js';
import { appendLines } from '../repo/line-files.js';
import { currentPosition, isPositionShared } from '../repo/head.js';
import { withWriteLock } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { describeSecret, findSecrets, unescapeJson } from '../secrets/scan.js';
import { refuseHandWritten, writeHandoff } from '../handoff-file/write.js';
import { initJournal } from './starter-files.js';

let lastInstant = 0;

function stamp(draft: EventDraft, position: GitPosition | undefined, now: Date): JournalEvent {
  // Events written within one millisecond keep their order.
  lastInstant = Math.max(now.getTime() * 1000, lastInstant + 1);
  const filled = {
    v: 1,
    id: randomBytes(16).toString('hex'),
    ts: formatInstant(lastInstant),
  } as const;
  const checked = checkEvent(
    JSON.parse(JSON.stringify({ ...filled, ...draft, git: draft.git ?? position, ...filled })),
  );
  if ('faults' in checked)
    throw new Refusal(`the event was not added: ${checked.faults.join('; ')}`);
  if (!checked.event.agent?.name) throw new Refusal('the event was not added: it names no agent');
  return checked.event;
}

/** Writes down what the event closes by implication, so that the Python helper and other branches read it the same way. */
async function nameImpliedTargets(
  repo: Repository,
  snapshot: Snapshot,
  event: JournalEvent,
): Promise<void> {
  const refs = [...(event.resolves ?? []), ...(event.supersedes ?? [])];
  const closesAction = refs.some((ref) => ref.includes('#'));
  if (!closesAction && event.type !== 'session_end') return;
  const mayNameStart = refs.length > 0 && event.type === 'session_end';
  const entries = mayNameStart
    ? (await readCompleteJournal(repo, snapshot)).entries
    : (await readCondensedJournal(repo, snapshot)).keptEntries;
  const twins = new Map(
    closesAction ? reduceState(entries).actions.map((item) => [item.ref, item.twins ?? []]) : [],
  );
  for (const field of ['resolves', 'supersedes'] as const)
    event[field] &&= [...new Set(event[field].flatMap((ref) => [ref, ...(twins.get(ref) ?? [])]))];
  if (
    event.type !== 'session_end' ||
    entries.some((entry) => entry.type === 'session_start' && refs.includes(entry.id))
  )
    return;
  const end = entryOf(event, instantOf(event.ts) ?? 0, '', 0);
  for (const [start, itsEnd] of matchSessions([...entries, end]))
    if (itsEnd === end) event.resolves = [...(event.resolves ?? []), start.id];
}

async function refuseMergedDefaultBranch(
  repo: Repository,
  { context_status: status, git }: JournalEvent,
  trunk: string | undefined,
): Promise<void> {
  if (
    status?.toLowerCase() !== 'merged' ||
    !git?.branch ||
    !(await defaultBranches(repo, trunk)).includes(git.branch)
  )
    return;
  throw new Refusal(
    `this would mark ${git.branch} itself as merged and hide its open items; to close a merged branch, run \`git handoff close <branch> --as merged\``,
  );
}

/** Checks the events against the journal that they would make, then appends them. A refusal leaves everything as it was. */
export async function appendEvents(
  repo: Repository,
  drafts: readonly EventDraft[],
  { render = false } = {},
): Promise<AppendedEvent[]> {
  const position = await currentPosition(repo);
  return withWriteLock(repo, async (locked) => {
    const snapshot = await workingSnapshot(repo);
    const config = await readConfig(snapshot);
    const [secret] = await findSecrets(
      drafts.map((draft) => unescapeJson(JSON.stringify(draft))),
      config.options.allowSecrets,
    );
    if (secret)
      throw new Refusal(
        `the event was not added: it holds ${describeProblem(describeSecret(secret))}`,
        'faults',
      );
    const pathFor = batchChooser(snapshot, () =>
      isPositionShared(repo, position, config.options.trunk),
    );
    const appended: AppendedEvent[] = [];
    for (const draft of drafts) {
      const event = stamp(draft, position, repo.now());
      await refuseMergedDefaultBranch(repo, event, config.options.trunk);
      await nameImpliedTargets(repo, snapshot, event);
      appended.push({ path: await pathFor(event), event });
    }

    const batches = await Promise.all(
      [...groupBy(appended, ({ path }) => path)].map(async ([path, inFile]) => ({
        path,
        existing: await snapshot.read(path),
        lines: inFile.map(({ event }) => serializeEvent(event)),
      })),
    );
    const journal = await readCondensedJournal(
      repo,
      overlay(
        snapshot,
        new Map(batches.map(({ path, existing, lines }) => [path, withLines(existing, lines)])),
      ),
    );
    const oldLength = new Map(
      batches.map(({ path, existing }) => [path, rawLinesOf(existing).length]),
    );
    const own = journal.findings.filter(
      ({ rule, path, line }) => rule !== 'advice' && line > (oldLength.get(path) ?? Infinity),
    );
    if (own.length > 0)
      throw new Refusal(
        `the event was not added: ${own.map((finding) => (isInvalid(finding) ? finding.message : describeProblem(finding))).join('; ')}`,
      );
    refuseInvalid(journal, 'the event was not added');
    if (render) refuseHandWritten(await snapshot.read(HANDOFF_FILE));

    if (!config.exists) await initJournal(locked);
    for (const { path, existing, lines } of batches)
      await appendLines(locked, path, existing, lines);
    if (render) await writeHandoff(repo, handoffMarkdown(journal));
    return appended;
  });
}
