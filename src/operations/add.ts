import { UsageError } from '../core/errors.js';
import { type AppendedEvent, CONTEXT_STATUSES, EVENT_TYPES, PRIORITIES } from '../journal/event.js';
import { canBeClaimed, type Item } from '../journal/state.js';
import { appendEvents } from '../recording/append.js';
import { type Signature, signatureOf } from '../recording/signature.js';
import type { Repository } from '../repo/repository.js';
import { oneOf, pathFromTop } from './options.js';

export interface AddOptions extends Signature {
  type: string;
  summary: string;
  details?: string;
  status?: string;
  contextStatus?: string;
  scope?: string[];
  files?: string[];
  tags?: string[];
  nextActions?: string[];
  resolves?: string[];
  supersedes?: string[];
  /** 0, the most urgent, to 4. The default is 2. */
  priority?: number;
  allowCustomType?: boolean;
  /** Also write HANDOFF.md. */
  render?: boolean;
}

export interface AddResult extends AppendedEvent {
  /** What closing this branch's context has put out of sight. */
  hidden: Item[];
  /** The event that holds the next actions which came with a close. */
  afterwards?: AppendedEvent | undefined;
}

const SOUNDS_CLOSED = /^(?:answered|finished|fixed|solved)$/i;

function withoutBlanks(values: readonly string[] = []): string[] | undefined {
  const items = values.map((value) => value.trim()).filter(Boolean);
  return items.length > 0 ? items : undefined;
}

function unlessBlank(text: string | undefined): string | undefined {
  return text?.trim() ? text : undefined;
}

/** Appends one event, after `init` if there is no journal yet. */
export async function add(repo: Repository, options: AddOptions): Promise<AddResult> {
  repo.refuseIfReadOnly();
  const { type, summary, contextStatus, priority } = options;
  if (priority !== undefined && !PRIORITIES.includes(priority))
    throw new UsageError(`--priority takes 0 (the most urgent) to 4, not ${priority}`);
  if (!EVENT_TYPES.includes(type) && !options.allowCustomType) {
    throw new UsageError(
      `unknown type "${type}"; use one of ${EVENT_TYPES.join(', ')}, or pass --allow-custom-type`,
    );
  }
  const draft = {
    type,
    summary,
    agent: signatureOf(repo, options),
    details: unlessBlank(options.details),
    status: unlessBlank(options.status),
    context_status:
      contextStatus === undefined
        ? undefined
        : oneOf('context-status', contextStatus, CONTEXT_STATUSES),
    scope: withoutBlanks(options.scope),
    files: withoutBlanks(options.files)?.map((path) => pathFromTop(repo, path)),
    tags: withoutBlanks(options.tags),
    next_actions: withoutBlanks(options.nextActions),
    resolves: withoutBlanks(options.resolves),
    supersedes: withoutBlanks(options.supersedes),
    priority,
  };
  const { appended, hidden } = await appendEvents(repo, [draft], { render: options.render });
  if (canBeClaimed(type) && SOUNDS_CLOSED.test(draft.status ?? ''))
    repo.listener.note(
      `"${draft.status}" is not among the words that close an event, such as done and resolved, so this one is open; close it with --resolve`,
    );
  return { ...(appended[0] as AppendedEvent), hidden, afterwards: appended[1] };
}
