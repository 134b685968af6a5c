import { UsageError } from '../core/errors.js';
import { CONTEXT_STATUSES, EVENT_TYPES } from '../journal/event.js';
import { add } from '../operations/add.js';
import { describeOwnClose } from '../terminal/hidden.js';
import { note, print, printJson } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { AGENT_FLAG, numberFrom, splitOnCommas } from './flags.js';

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
      help: 'what this completes or answers, on any branch; the start of an id will do',
    },
    supersede: { value: 'REF,…', repeatable: true, help: 'what this replaces' },
    file: { value: 'PATH,…', repeatable: true, help: 'files that it concerns' },
    scope: { value: 'NAME,…', repeatable: true, help: 'parts of the project that it concerns' },
    tag: { value: 'NAME,…', repeatable: true, help: 'free labels' },
    priority: {
      value: '0-4',
      help: 'how urgent it and its next actions are: 0 the most, 2 by default',
    },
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
  async run({ repo, flags }) {
    const { type, summary } = flags;
    if (type === undefined || summary === undefined)
      throw new UsageError('add needs --type and --summary; see `git handoff add --help`');
    const { path, event, hidden, afterwards } = await add(repo, {
      type,
      summary,
      agent: flags.agent,
      model: flags.model,
      session: flags.session,
      details: flags.details,
      status: flags.status,
      contextStatus: flags['context-status'],
      scope: splitOnCommas(flags.scope),
      files: splitOnCommas(flags.file),
      tags: splitOnCommas(flags.tag),
      nextActions: flags.next,
      resolves: splitOnCommas(flags.resolve),
      supersedes: splitOnCommas(flags.supersede),
      priority: numberFrom('priority', flags.priority?.replace(/^P(?=\d$)/i, '')),
      allowCustomType: flags['allow-custom-type'],
      render: flags.render,
    });
    if (flags.json) printJson({ path, id: event.id, event });
    else print([path, event.id]);
    if (afterwards) note(`the next actions outlast this branch, in event ${afterwards.event.id}`);
    if (hidden.length > 0) note(describeOwnClose(hidden).join('\n'));
  },
});
