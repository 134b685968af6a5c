import { HUSKY_GAP, worktreesWithoutHusky } from '../install/husky.js';
import { manualInstructions, planHooksAndDrivers, type GitSetup, readGitSetup } from '../install/plan.js';
import { probeProblems } from '../install/probe.js';
import { applySteps, topicsOf } from '../install/steps.js';
import type { Repository } from '../repo/repository.js';
import { print, printJson } from '../terminal/output.js';
import { defineCommand, JSON_FLAG } from './command.js';

async function diagnose(repo: Repository, setup: GitSetup): Promise<string[]> {
  const manual = manualInstructions(setup);
  const withoutHusky =
    setup.folder.kind === 'husky' && !setup.config.runsConfigHooks
      ? await worktreesWithoutHusky(repo, setup.folder.path)
      : [];
  const problems = [
    ...topicsOf(planHooksAndDrivers(repo, setup, false)).map(
      (topic) =>
        `${topic.split(',')[0]}: missing, replaced or out of date; run \`git handoff doctor --fix\``,
    ),
    ...(manual.length > 0 ? [manual.join('\n')] : []),
    ...withoutHusky.map(
      (root) => `husky is not set up in ${root}, so no hook runs there; run \`npx husky\` in it`,
    ),
  ];
  // A hook that is not ours would do its real work if it were run.
  return problems.length > 0 ? [...new Set(problems)] : probeProblems(repo, setup);
}

export default defineCommand({
  summary: 'Check that every hook and driver would really run here; exit 1 if not',
  flags: { fix: { help: 'mend what can be mended' }, json: JSON_FLAG },
  examples: ['doctor', 'doctor --fix'],
  writes: (flags) => flags.fix === true,
  async run({ repo, flags }) {
    const fixes = flags.fix ? planHooksAndDrivers(repo, await readGitSetup(repo), false) : [];
    await applySteps(fixes);
    const setup = await readGitSetup(repo);
    const [fixed, problems] = [topicsOf(fixes), await diagnose(repo, setup)];
    const notes = setup.folder.kind === 'husky' && !setup.config.runsConfigHooks ? [HUSKY_GAP] : [];
    if (flags.json) {
      printJson({ ok: problems.length === 0, version: VERSION, problems, fixed, notes });
    } else {
      print([
        ...fixed.map((topic) => `fixed: ${topic}`),
        ...problems.map((problem) => `problem: ${problem}`),
        ...notes.map((text) => `note: ${text}`),
      ]);
      if (problems.length === 0)
        print(`Every hook and merge driver was run, and answered as handoff-hooks ${VERSION}.`);
    }
    return problems.length > 0 ? 1 : 0;
  },
});
