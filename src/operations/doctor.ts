import { HUSKY_GAP, worktreesWithoutHusky } from '../install/husky.js';
import {
  type GitSetup,
  manualInstructions,
  planHooksAndDrivers,
  readGitSetup,
} from '../install/plan.js';
import { probeProblems } from '../install/probe.js';
import { applySteps, topicsOf } from '../install/steps.js';
import type { Repository } from '../repo/repository.js';

export interface Diagnosis {
  ok: boolean;
  version: string;
  /** What would stop a hook or a driver from running here. */
  problems: string[];
  fixed: string[];
  notes: string[];
}

function dependsOnHusky({ folder, config }: GitSetup): boolean {
  return folder.kind === 'husky' && !config.runsConfigHooks;
}

async function findProblems(repo: Repository, setup: GitSetup): Promise<string[]> {
  const missing = new Set(planHooksAndDrivers(repo, setup, false).map((step) => step.topic));
  const problems = [...missing].map(
    (topic) => `${topic}: missing, replaced or out of date; run \`git handoff doctor --fix\``,
  );
  const manual = manualInstructions(setup);
  if (manual.length > 0) problems.push(manual.join('\n'));
  const withoutHusky = dependsOnHusky(setup)
    ? await worktreesWithoutHusky(repo, setup.folder.path)
    : [];
  for (const root of withoutHusky)
    problems.push(`husky is not set up in ${root}, so no hook runs there; run \`npx husky\` in it`);
  // A hook that is not ours would do its real work if it were run.
  return problems.length > 0 ? problems : probeProblems(repo, setup);
}

/** Checks that every hook and driver would really run here, after mending what it can if `fix` is set. */
export async function doctor(
  here: Repository,
  { fix }: { fix?: boolean } = {},
): Promise<Diagnosis> {
  const repo = here.atTop();
  if (fix) repo.refuseIfReadOnly();
  const fixes = fix ? planHooksAndDrivers(repo, await readGitSetup(repo), false) : [];
  await applySteps(fixes);
  const setup = await readGitSetup(repo);
  const problems = await findProblems(repo, setup);
  const notes = dependsOnHusky(setup) ? [HUSKY_GAP] : [];
  return { ok: problems.length === 0, version: VERSION, problems, fixed: topicsOf(fixes), notes };
}
