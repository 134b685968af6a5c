import { search } from '../operations/search.js';
import { searchText } from '../operations/text.js';
import { note, printJson, printQuoted } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { JSON_FLAG, numberFrom } from './flags.js';

export default defineCommand({
  summary: 'Find events by their words, files or labels, in the archive too; open ones come first',
  operands: { usage: '[<word>…]', most: Infinity },
  flags: {
    file: {
      value: 'PATH',
      repeatable: true,
      help: 'events about this path, a folder above it or anything below it',
    },
    type: { value: 'TYPE', help: 'only events of this type' },
    tag: { value: 'NAME', help: 'only events with this tag' },
    scope: { value: 'NAME', help: 'only events with this scope' },
    agent: { value: 'NAME', help: "only this agent's events" },
    since: { value: 'DATE', help: 'only events from YYYY-MM-DD (UTC) on' },
    open: { help: 'only open events' },
    all: { help: 'include unmerged branches and sibling worktrees' },
    limit: { value: 'N', help: 'how many to list (default: 20)' },
    json: JSON_FLAG,
  },
  examples: [
    'search retry upload --type decision',
    'search --file src/cache/index.ts --open',
    'search -- --force',
  ],
  async run({ repo, flags: { file, limit, json, ...filters }, operands, trailing = [] }) {
    const words = [...operands, ...trailing];
    const result = await search(repo, {
      ...filters,
      words,
      files: file,
      limit: numberFrom('limit', limit),
    });
    if (!json) return printQuoted(searchText(result, words, repo.now()));
    const more = result.total - result.items.length;
    if (more > 0) note(`${more} more: pass --limit ${result.total}`);
    return printJson(result.items);
  },
});
