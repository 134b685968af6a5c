function eventSchema(notBlank: string, id: string): object {
  const text = { type: 'string', pattern: notBlank };
  const textOrNull = { ...text, type: ['string', 'null'] };
  const list = { type: 'array', items: text };
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'Handoff event',
    type: 'object',
    required: ['v', 'id', 'ts', 'type', 'summary'],
    properties: {
      v: { const: 1 },
      id: { type: 'string', pattern: id },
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
}

const ID = '[A-Za-z0-9][A-Za-z0-9._-]*';

/** Written to `.handoff/schema.json` for other tools. */
export const PUBLISHED_SCHEMA = eventSchema('\\S', `^${ID}$`);

/** To the Python helper, U+FEFF is no white space. */
export const NOT_BLANK = '[\\S\\ufeff]';

/** Compiled at build time. It also lets through what the Python helper does, such as an id with spaces around it. */
export const EVENT_SCHEMA = eventSchema(NOT_BLANK, `^\\s*${ID}\\s*$`);
