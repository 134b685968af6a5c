import { claim } from '../operations/claim.js';
import { claimText } from '../operations/text.js';
import { printJson, printQuoted } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { AGENT_FLAG } from './flags.js';

export default defineCommand({
  summary:
    'Take an open item so that nobody else starts it; without a reference, the most urgent free todo',
  operands: { usage: '[<ref>]', most: 1 },
  flags: {
    release: { help: 'give the item back' },
    force: { help: 'take it from its holder or, with --release, free it' },
    agent: AGENT_FLAG,
    session: {
      value: 'ID',
      help: "the agent's session, whose end gives the item back (default: $HANDOFF_SESSION)",
    },
    json: { help: 'print the item as JSON' },
  },
  examples: [
    'claim --agent codex',
    'claim 3f9a1c20 --agent codex',
    'claim --release 3f9a1c20 --agent codex',
  ],
  async run({ repo, flags: { json, ...flags }, operands: [ref] }) {
    const item = await claim(repo, { ...flags, ref });
    if (json) return printJson(item);
    return printQuoted(claimText(item, flags.release, repo.now()));
  },
});
