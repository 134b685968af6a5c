import { install, type InstallResult } from '../operations/install.js';
import { nameProgram, print } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { splitOnCommas } from './flags.js';

function printNextSteps({ toCommit }: InstallResult): void {
  if (toCommit.length > 0) print(`Next: git add ${toCommit.join(' ')} && git commit`);
  const opening = toCommit.length > 0 ? 'Then' : 'Next';
  print(
    `${opening}: \`git handoff status\` shows what is open, and \`git handoff add --help\` how to record work. Each clone runs this install once.`,
  );
}

export default defineCommand({
  summary:
    'Set up the hooks, the merge drivers and the `git handoff` alias in this clone; run it again to upgrade',
  flags: {
    'dry-run': { help: 'only say what would be done' },
    local: { help: 'change no tracked file, now or in later runs' },
    adopt: { help: 'move a hand-written HANDOFF.md or skill to .handoff/archive/, and write ours' },
    for: {
      value: 'AGENT,…',
      repeatable: true,
      help: 'give these coding agents the skill, a briefing and a reminder: claude, codex, gemini',
    },
    mcp: { help: 'also register the MCP server with them' },
    trunk: {
      value: 'BRANCH',
      help: 'change the generated files on this branch only, so that pull requests never conflict',
    },
  },
  examples: [
    'install',
    'install --for claude,codex --mcp',
    'install --trunk main',
    'install --local --dry-run',
  ],
  async run({ repo, flags: { 'dry-run': dryRun, ...flags } }) {
    const result = await install(repo, { ...flags, for: splitOnCommas(flags.for), dryRun });
    const { changes, manualSteps } = result;
    if (result.hasAlias) nameProgram('git handoff');
    if (changes.length === 0) print('Everything is installed and up to date.');
    else print([dryRun ? 'Would set up:' : 'Set up:', ...changes.map((topic) => `  ${topic}`)]);
    print(result.gaps.map((gap) => `Note: ${gap}.`));
    print(manualSteps);
    if (manualSteps.length > 0) return 1;
    if (changes.length > 0 || flags.for) print(result.notes);
    if (changes.length > 0 && !dryRun) printNextSteps(result);
    return 0;
  },
});
