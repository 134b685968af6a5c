const text = { type: 'string', pattern: '\\S' };
const textOrNull = { ...text, type: ['string', 'null'] };
const list = { type: 'array', items: text };

/** Compiled at build time, and written to `.handoff/schema.json` for other tools. */
export const EVENT_SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  title: 'Handoff event',
  type: 'object',
  required: ['v', 'id', 'ts', 'type', 'summary'],
  properties: {
    v: { const: 1 },
    id: { type: 'string', pattern: '^[A-Za-z0-9][A-Za-z0-9._-]*$' },
    ts: { type: 'string', description: 'ISO 8601 with a zone' },
    type: text,
    summary: text,
    details: text,
    status: text,
    context_status: { type: 'string', description: 'active, closed, merged or abandoned' },
    agent: {
      type: 'object',
      properties: { name: textOrNull, model: textOrNull, session: textOrNull },
    },
    git: {
      type: 'object',
      properties: {
        branch: textOrNull,
        commit: textOrNull,
        worktree: textOrNull,
        detached: { type: ['boolean', 'null'] },
      },
    },
    scope: list,
    files: list,
    tags: list,
    next_actions: list,
    resolves: list,
    supersedes: list,
  },
};
