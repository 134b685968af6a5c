import { jsonEscape } from '../core/text.js';

export const EVENT_TYPES: readonly string[] = [
  'session_start',
  'session_end',
  'status',
  'plan',
  'decision',
  'change',
  'validation',
  'blocker',
  'risk',
  'question',
  'todo',
  'handoff',
];
export const CLOSING_CONTEXT_STATUSES: readonly string[] = ['closed', 'merged', 'abandoned'];
export const CONTEXT_STATUSES: readonly string[] = ['active', ...CLOSING_CONTEXT_STATUSES];

export interface GitPosition {
  branch?: string | null;
  commit?: string | null;
  worktree?: string | null;
  detached?: boolean | null;
}

export const DEFAULT_PRIORITY = 2;
export const PRIORITIES: readonly unknown[] = [0, 1, 2, 3, 4];

/** Unlike `resolves`, this may name events that are only on other branches. */
export interface ClaimField {
  /** The item that the event's agent is working on from now on. */
  takes?: string;
  /** The ids of earlier claims that are over. */
  ends?: string[];
}

/** The references that a copy made by `close --carry` had before: the event's own, and each next action's. */
export interface CarriedField {
  event: string[];
  next: string[][];
}

interface Content {
  type: string;
  summary: string;
  details?: string;
  status?: string;
  context_status?: string;
  git?: GitPosition;
  scope?: string[];
  files?: string[];
  tags?: string[];
  next_actions?: string[];
  resolves?: string[];
  supersedes?: string[];
  /** 0, the most urgent, to 4. Any other value means nothing to us. */
  priority?: unknown;
  /** A `ClaimField`. Any other value means nothing to us. */
  claim?: unknown;
  /** A `CarriedField`. Any other value means nothing to us. */
  carried?: unknown;
  /** `true` on an event that was one of many written at once, and is not listed among the recent ones. */
  routine?: unknown;
  [field: string]: unknown;
}

/** One line of the journal, format version 1. */
export interface JournalEvent extends Content {
  v: 1;
  id: string;
  ts: string;
  agent?: { name?: string | null; model?: string | null; session?: string | null };
}

/** An event without the fields that are filled in on writing. `git` defaults to where the work tree stands. */
export interface EventDraft extends Content {
  agent: { name: string; model?: string; session?: string };
}

export interface AppendedEvent {
  /** Relative to the root of the work tree. */
  path: string;
  event: JournalEvent;
}

/** Contexts that are no branch start with this or contain a space; a branch name can hold neither. */
const DETACHED = 'detached:';

/** `Ann` and `ann` are one agent. */
export function isSameAgent(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

export function contextOf(git: GitPosition | undefined): string {
  if (git?.branch) return git.branch.trim();
  if (git?.detached) return DETACHED + (git.worktree ?? git.commit ?? 'unknown');
  return git?.commit ? 'unknown branch' : 'outside git';
}

/** The git data that puts an event into the named context, if any can. */
export function positionFor(context: string): GitPosition | undefined {
  if (context.startsWith(DETACHED))
    return { detached: true, worktree: context.slice(DETACHED.length) };
  return context.includes(' ') ? undefined : { branch: context };
}

/** The event's line. Non-ASCII is escaped because the Python helper splits lines on U+2028 and U+0085. */
export function serializeEvent(event: JournalEvent): string {
  return JSON.stringify(event).replace(/[\u007f-\uffff]/g, jsonEscape);
}
