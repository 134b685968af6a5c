import { quickHash } from '../core/quick-hash.js';
import { compareText } from '../core/text.js';
import {
  type CarriedField,
  type ClaimField,
  contextOf,
  DEFAULT_PRIORITY,
  type JournalEvent,
  PRIORITIES,
} from './event.js';

const CLOSED_STATUSES = new Set([
  'abandoned',
  'cancelled',
  'canceled',
  'closed',
  'complete',
  'completed',
  'done',
  'merged',
  'resolved',
  'superseded',
]);

/** What the state rules and the render need of an event, and where the event stands. */
export interface Entry {
  id: string;
  ts: string;
  /** Microseconds since 1970. */
  time: number;
  type: string;
  summary: string;
  context: string;
  open: boolean;
  contextStatus?: string | undefined;
  agent?: string | undefined;
  session?: string | undefined;
  worktree?: string | undefined;
  files?: string[] | undefined;
  /** The next actions by position; null once closed. */
  actions?: (string | null)[] | undefined;
  /** What it resolves or supersedes. */
  refs?: string[] | undefined;
  /** Those of `refs` that name nothing in the journal. */
  unknownRefs?: string[] | undefined;
  /** A session end that names its start. */
  paired?: boolean | undefined;
  priority?: number | undefined;
  claim?: ClaimField | undefined;
  carried?: CarriedField | undefined;
  routine?: true | undefined;
  path: string;
  line: number;
}

function unlessEmpty(list: string[] | undefined): string[] | undefined {
  return list?.length ? list : undefined;
}

function refsOf({ resolves, supersedes }: JournalEvent): string[] | undefined {
  if (!resolves && !supersedes) return undefined;
  return unlessEmpty([...(resolves ?? []), ...(supersedes ?? [])].map((ref) => ref.trim()));
}

function claimOf({ claim }: JournalEvent): ClaimField | undefined {
  if (!claim) return undefined;
  const { takes, ends } = claim as Record<string, unknown>;
  const field: ClaimField = {};
  if (typeof takes === 'string') field.takes = takes;
  if (Array.isArray(ends)) field.ends = ends.map(String);
  return field.takes || field.ends ? field : undefined;
}

function isListOfText(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((each) => typeof each === 'string');
}

function carriedOf({ carried }: JournalEvent): CarriedField | undefined {
  if (!carried) return undefined;
  const { event, next } = carried as Record<string, unknown>;
  const isOurs = isListOfText(event) && Array.isArray(next) && next.every(isListOfText);
  return isOurs ? { event, next } : undefined;
}

export function entryOf(event: JournalEvent, time: number, path: string, line: number): Entry {
  return {
    id: event.id.trim(),
    ts: event.ts,
    time,
    type: event.type.trim().toLowerCase(),
    summary: event.summary,
    context: contextOf(event.git),
    open: !CLOSED_STATUSES.has(event.status?.trim().toLowerCase() ?? ''),
    contextStatus: event.context_status?.toLowerCase(),
    agent: event.agent?.name ?? undefined,
    session: event.agent?.session ?? undefined,
    worktree: event.git?.worktree ?? undefined,
    files: unlessEmpty(event.files),
    actions: unlessEmpty(event.next_actions),
    refs: refsOf(event),
    paired: undefined,
    unknownRefs: undefined,
    priority: PRIORITIES.includes(event.priority) ? (event.priority as number) : undefined,
    claim: claimOf(event),
    carried: carriedOf(event),
    routine: event.routine === true || undefined,
    path,
    line,
  };
}

export function oldestFirst(a: Entry, b: Entry): number {
  return a.time - b.time || compareText(a.id, b.id);
}

export function newestFirst(a: Entry, b: Entry): number {
  return oldestFirst(b, a);
}

/** The order of every list of open items, so that a cap never drops an urgent one. */
export function mostUrgentFirst(a: Entry, b: Entry): number {
  return (a.priority ?? DEFAULT_PRIORITY) - (b.priority ?? DEFAULT_PRIORITY) || newestFirst(a, b);
}

/** The newest `count` entries, newest first. Only those are sorted by the slow comparison. */
export function newest(entries: readonly Entry[], count: number): Entry[] {
  if (count === 0) return [];
  const cutoff =
    new Float64Array(entries.map((entry) => entry.time)).sort().at(-count) ?? -Infinity;
  return entries
    .filter((entry) => entry.time >= cutoff)
    .sort(newestFirst)
    .slice(0, count);
}

export function actionRef(id: string, index: number): string {
  return `${id}#next:${index + 1}`;
}

/** The position, from 0, of the next action that a reference names. Infinity if it names none. */
export function actionIndexOf(ref: string): number {
  const number = /^[^#]*#next:([1-9]\d*)$/.exec(ref)?.[1];
  return number ? Number(number) - 1 : Infinity;
}

/** The id of the event that a reference points into. */
export function targetOf(ref: string): string {
  const hash = ref.indexOf('#');
  return hash < 0 ? ref : ref.slice(0, hash);
}

const RANDOM_ID = /^[0-9a-f]{8}[0-9a-f-]{24,}$/;
const LONGEST_ID_SHOWN = 100;

/** A random id cut to eight digits, which every command takes in its place. A chosen id stays whole, unless it would fill a line. */
export function shortRef(ref: string): string {
  const id = targetOf(ref);
  return id.slice(0, RANDOM_ID.test(id) ? 8 : LONGEST_ID_SHOWN) + ref.slice(id.length);
}

const CHECKSUM_RANGE = 2 ** 48;

/** A hash of an entry as parsed. It is part of the marker in HANDOFF.md, so the fields and their order are fixed. */
export function checksumOf(entry: Entry): number {
  const { id, ts, type, summary, context, open, contextStatus, agent, session } = entry;
  const { files = [], actions = [], refs = [] } = entry;
  const fields = [
    id,
    ts,
    type,
    summary,
    context,
    open ? 'open' : '',
    contextStatus,
    agent,
    session,
  ];
  return quickHash([...fields, ...files, '', ...actions, '', ...refs]);
}

/** Checksums are summed so that neither the order of events nor their files matter. A negative one is taken out. */
export function addChecksums(a: number, b: number): number {
  return (a + b + CHECKSUM_RANGE) % CHECKSUM_RANGE;
}
