// The two moments at which a coding agent calls us: when it starts, and whenever it is about to stop.
import { forgetOldSessions, readSessionNote, writeSessionNote } from '../agents/session-notes.js';
import { takeBaseline, workSince } from '../agents/unrecorded-work.js';
import { errorMessage } from '../core/errors.js';
import { EVENTS_FOLDER, CONFIG_FILE } from '../core/layout.js';
import { handoffFinding } from '../handoff-file/staleness.js';
import {
  briefingText,
  failedBriefingText,
  STALE_HANDOFF_TEXT,
  unrecordedWorkText,
} from '../render/agent-messages.js';
import { statOf } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { renderIsUntracked, snapshotAt } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { brief } from './brief.js';

export interface AgentSession {
  /** The agent's own id for it. */
  session: string;
  /** At a start: the session goes on, after its context was compacted. */
  isCompaction?: boolean;
  /** At a stop: a hook has just sent the agent back. */
  wasSentBack?: boolean;
}

const REMIND_EVERY_MS = 30 * 60 * 1000;

async function noteStart(repo: Repository, { session, isCompaction }: AgentSession): Promise<void> {
  if (repo.isReadOnly) return;
  const earlier = readSessionNote(repo, session);
  if (earlier && isCompaction) return;
  await writeSessionNote(repo, session, { ...earlier, start: await takeBaseline(repo) });
  forgetOldSessions(repo);
}

/** The text that an agent starts with. It never fails: what went wrong is in the text. */
export async function briefAgent(repo: Repository, call: AgentSession): Promise<string> {
  // Where no note can be written, the session is still briefed.
  const [briefed] = await Promise.allSettled([brief(repo), noteStart(repo, call)]);
  if (briefed.status === 'rejected') return failedBriefingText(errorMessage(briefed.reason));
  return briefingText(briefed.value.text, repo.isReadOnly);
}

async function isStaleAt(repo: Repository, revision: string | undefined): Promise<boolean> {
  const snapshot = await snapshotAt(repo, revision);
  const journal = await readCondensedJournal(repo, snapshot);
  if (await isOffTrunk(repo, journal.options.trunk)) return false;
  return (await handoffFinding(snapshot, journal, ''))?.rule === 'stale';
}

/** Gemini's shell turns git's hook files off, so a commit made there does not render. */
async function wasLeftStale(repo: Repository): Promise<boolean> {
  if (!(await isStaleAt(repo, 'HEAD'))) return false;
  return (await isStaleAt(repo, undefined)) && !(await renderIsUntracked(repo));
}

function hasJournal({ root }: Repository): boolean {
  return [CONFIG_FILE, EVENTS_FOLDER].some((path) => statOf(`${root}/${path}`));
}

/** What an agent should do before it stops, or undefined if it may stop. */
export async function remindAgent(
  repo: Repository,
  { session, wasSentBack }: AgentSession,
): Promise<string | undefined> {
  if (wasSentBack || repo.isReadOnly || !hasJournal(repo)) return undefined;
  const note = readSessionNote(repo, session);
  // The session began before the install, so what it has changed is known only from now on.
  if (!note) return void (await noteStart(repo, { session }));
  const now = repo.now().getTime();
  if (now - (note.remindedAt ?? 0) < REMIND_EVERY_MS) return undefined;

  const { commit, hasCommitted, isUnrecorded, files } = await workSince(repo, note.start);
  const isNewCommit = hasCommitted && commit !== note.freshCommit;
  const isStale = isNewCommit && (await wasLeftStale(repo.atTop()));
  const reasons = [];
  if (isUnrecorded) reasons.push(unrecordedWorkText(files));
  if (isStale) reasons.push(STALE_HANDOFF_TEXT);
  if (reasons.length === 0) {
    if (isNewCommit) await writeSessionNote(repo, session, { ...note, freshCommit: commit });
    return undefined;
  }
  // First the note: if it cannot be written, a reminder would come after every turn.
  await writeSessionNote(repo, session, { ...note, remindedAt: now });
  return reasons.join('\n');
}
