import { Refusal } from '../core/errors.js';
import { CONTEXT_STATUSES, EVENT_TYPES } from '../journal/event.js';
import { print, printJson } from '../terminal/output.js';
import { appendEvents } from '../recording/append.js';
import { AGENT_FLAG, agentFrom, defineCommand, oneOf } from './command.js';

function listOf(values: readonly string[] = []): string[] | undefined {
  const items = values.map((value) => value.trim()).filter(Boolean);
  return items.length > 0 ? items : undefined;
}

function commaListOf(values: readonly string[] = []): string[] | undefined {
  return listOf(values.flatMap((value) => value.split(',')));
}

function unlessBlank(text: string | undefined): string | undefined {
  return text?.trim() ? text : undefined;
}

export default defineCommand({
  summary: 'Append one event to the journal',
  flags: {
    type: { value: 'TYPE', help: EVENT_TYPES.join(', ') },
    summary: { value: 'TEXT', help: 'one line that stands on its own' },
    agent: AGENT_FLAG,
    details: { value: 'TEXT', help: 'what the next reader needs beyond the summary' },
    next: { value: 'TEXT', repeatable: true, help: 'a next action, never split on commas' },
    resolve: {
      value: 'REF,…',
      repeatable: true,
      help: 'what this completes, as `status` shows it',
    },
    supersede: { value: 'REF,…', repeatable: true, help: 'what this replaces' },
    file: { value: 'PATH,…', repeatable: true, help: 'files that it concerns' },
    scope: { value: 'NAME,…', repeatable: true, help: 'parts of the project that it concerns' },
    tag: { value: 'NAME,…', repeatable: true, help: 'free labels' },
    status: { value: 'WORD', help: 'done, cancelled and the like record it as closed already' },
    'context-status': {
      value: 'WORD',
      help: `the state of this branch: ${CONTEXT_STATUSES.join(', ')}`,
    },
    model: { value: 'NAME', help: "the agent's model (default: $HANDOFF_MODEL)" },
    session: { value: 'ID', help: "the agent's session (default: $HANDOFF_SESSION)" },
    render: { help: 'also write HANDOFF.md' },
    'allow-custom-type': { help: 'accept a type that is not listed above' },
    json: { help: 'print the path, the id and the event as JSON' },
  },
  examples: [
    'add --type blocker --summary "Staging database is down" --next "Ask ops" --agent codex',
    'add --type validation --summary "Tests pass" --resolve <ref> --agent codex',
  ],
  writes: () => true,
  async run({ repo, flags }) {
    const { type, summary, 'context-status': contextStatus } = flags;
    if (type === undefined || summary === undefined)
      throw new Refusal('add needs --type and --summary; see `git handoff add --help`');
    if (!EVENT_TYPES.includes(type) && !flags['allow-custom-type']) {
      throw new Refusal(
        `unknown type "${type}"; use one of ${EVENT_TYPES.join(', ')}, or pass --allow-custom-type`,
      );
    }
    const agent = agentFrom(flags.agent);
    const appended = await appendEvents(
      repo,
      [
        {
          type,
          summary,
          agent: {
            ...agent,
            model: unlessBlank(flags.model) ?? agent.model,
            session: unlessBlank(flags.session) ?? agent.session,
          },
          details: unlessBlank(flags.details),
          status: unlessBlank(flags.status),
          context_status:
            contextStatus === undefined
              ? undefined
              : oneOf('context-status', contextStatus, CONTEXT_STATUSES),
          scope: commaListOf(flags.scope),
          files: commaListOf(flags.file),
          tags: commaListOf(flags.tag),
          next_actions: listOf(flags.next),
          resolves: commaListOf(flags.resolve),
          supersedes: commaListOf(flags.supersede),
        },
      ],
      { render: flags.render },
    );
    for (const { path, event } of appended) {
      if (flags.json) printJson({ path, id: event.id, event });
      else print([path, event.id]);
    }
  },
});
