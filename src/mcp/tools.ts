// The five tools. Their descriptions cost an agent context on every request, so they are short.
import { z } from 'zod';
import { CONTEXT_STATUSES, EVENT_TYPES } from '../journal/event.js';
import { add } from '../operations/add.js';
import { brief } from '../operations/brief.js';
import { claim } from '../operations/claim.js';
import { search } from '../operations/search.js';
import { show } from '../operations/show.js';
import { claimText, searchText, showText } from '../operations/text.js';
import type { Signature } from '../recording/signature.js';
import type { Repository } from '../repo/repository.js';
import { describeOwnClose } from '../terminal/hidden.js';

export interface Tool<Inputs extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  writes?: true;
  inputs: Inputs;
  /** Calls one operation, and returns the lines that the command would print. */
  run(repo: Repository, input: z.output<z.ZodObject<Inputs>>, caller: Signature): Promise<string[]>;
}

/** Only lets the compiler work out the type of `input`. */
function defineTool<Inputs extends z.ZodRawShape>(tool: Tool<Inputs>): Tool<Inputs> {
  return tool;
}

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const flag = z.boolean().optional();
/** The flag is `--file` and the event's field is `files`, so both are understood. */
const paths = { files: texts, file: z.union([z.string(), z.array(z.string())]).optional() };
const signature = { agent: text, session: text };

function pathsOf({
  files = [],
  file = [],
}: {
  files?: string[];
  file?: string | string[];
}): string[] {
  return files.concat(file);
}

export const TOOLS: Record<string, Tool> = {
  brief: defineTool({
    description:
      'Blockers, the last session, who holds what, free work and decisions, from every branch.',
    inputs: paths,
    run: async (repo, input) => [(await brief(repo, { files: pathsOf(input) })).text],
  }),

  search: defineTool({
    description:
      'Find events by words or files: why was this decided, what to know before touching a file.',
    inputs: {
      words: texts,
      ...paths,
      type: text,
      tag: text,
      scope: text,
      agent: text,
      since: text.describe('YYYY-MM-DD'),
      open: flag,
      all: flag.describe('Other branches too'),
      limit: z.number().optional(),
    },
    async run(repo, input) {
      const result = await search(repo, { ...input, files: pathsOf(input) });
      return searchText(result, input.words ?? [], repo.now());
    },
  }),

  show: defineTool({
    description: 'One event whole, with its details and what closed it.',
    inputs: { ref: z.string(), all: flag },
    run: async (repo, input) => showText(await show(repo, input), repo.now()),
  }),

  add: defineTool({
    description: 'Record an event for whoever comes next. No secrets or personal data.',
    writes: true,
    inputs: {
      type: z.string().describe(EVENT_TYPES.join(', ')),
      summary: z.string(),
      details: text,
      next_actions: texts,
      resolves: texts.describe('References of what this finishes'),
      supersedes: texts,
      files: texts,
      scope: texts,
      tags: texts,
      priority: z.number().optional().describe('0 (most urgent) to 4'),
      status: text,
      context_status: text.describe(`Of the branch: ${CONTEXT_STATUSES.join(', ')}`),
      model: text,
      ...signature,
    },
    async run(repo, { next_actions, context_status, ...fields }, caller) {
      const options = {
        ...caller,
        ...fields,
        nextActions: next_actions,
        contextStatus: context_status,
      };
      const { path, event, hidden } = await add(repo, options);
      return [path, event.id, ...describeOwnClose(hidden)];
    },
  }),

  claim: defineTool({
    description:
      'Take an open item so that nobody else starts it. Without ref, the most urgent free todo.',
    writes: true,
    inputs: { ref: text, release: flag, force: flag, ...signature },
    async run(repo, input, caller) {
      const item = await claim(repo, { ...caller, ...input });
      return claimText(item, input.release, repo.now());
    },
  }),
};
