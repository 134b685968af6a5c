import { UsageError } from '../core/errors.js';
import { install, type InstallResult } from '../operations/install.js';
import { isInPrepareScript, prepare } from '../operations/prepare.js';
import type { Repository } from '../repo/repository.js';
import { nameProgram, note, print } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { splitOnCommas } from './flags.js';

function printNextSteps({ toCommit, servesClones }: InstallResult): void {
  const paths = toCommit.map((path) => (path.includes(' ') ? `"${path}"` : path));
  if (toCommit.length > 0) print(`Next: git add ${paths.join(' ')} && git commit`);
  const opening = toCommit.length > 0 ? 'Then' : 'Next';
  const clones = servesClones
    ? "Installing the project's packages sets up each other clone."
    : 'Each clone runs this install once.';
  print(
    `${opening}: \`git handoff status\` shows what is open, and \`git handoff add --help\` how to record work. ${clones}`,
  );
}

async function runAsScript(repo: Repository): Promise<void> {
  const { problem } = await prepare(repo);
  if (problem) note(problem);
}

export default defineCommand({
  summary:
    'Set up the hooks, the merge drivers and the `git handoff` alias in this clone; run it again to upgrade',
  flags: {
    'dry-run': { help: 'only say what would be done' },
    local: { help: 'change no tracked file, now or in later runs' },
    adopt: {
      help: 'move a hand-written HANDOFF.md, skill or workflow to .handoff/archive/, and write ours',
    },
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
    github: { help: 'turn on trunk mode for the default branch, and write the two workflows' },
    from: {
      value: 'SOURCE',
      help: 'what the workflows run: a tarball in the repository, or <git URL>#<commit>',
    },
    prepare: {
      help: "for package.json's scripts: set up only this clone, quietly, and never fail",
    },
  },
  examples: [
    'install',
    'install --github',
    'install --for claude,codex --mcp',
    'install --trunk main',
    'install --local --dry-run',
  ],
  async run({ repo, flags: { prepare: isScript, ...given } }) {
    const hasOptions = Object.keys(given).length > 0;
    if (isScript && hasOptions) throw new UsageError('--prepare takes no other option');
    if (isScript || (isInPrepareScript(repo) && !hasOptions)) return runAsScript(repo);
    const { 'dry-run': dryRun, ...flags } = given;
    const result = await install(repo, { ...flags, for: splitOnCommas(flags.for), dryRun });
    const { changes, manualSteps } = result;
    if (result.hasAlias) nameProgram('git handoff');
    if (changes.length === 0) print('Everything is installed and up to date.');
    else print([dryRun ? 'Would set up:' : 'Set up:', ...changes.map((topic) => `  ${topic}`)]);
    print(result.gaps.map((gap) => `Note: ${gap}.`));
    print(manualSteps);
    if (manualSteps.length > 0) return 1;
    if (changes.length > 0 || flags.for || flags.github) print(result.notes);
    if (changes.length > 0 && !dryRun) printNextSteps(result);
    return 0;
  },
});
