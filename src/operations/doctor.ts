import { gapsInCover, manualInstructions } from '../install/advice.js';
import { diagnoseAgents } from '../install/agents/plan.js';
import { isOverruledByLfs, planTrackedAttributes } from '../install/attributes.js';
import { type GitSetup, readGitSetup } from '../install/git-setup.js';
import { notesOnWorkflows } from '../install/github/diagnose.js';
import { dependsOnHusky, worktreesWithoutHusky } from '../install/husky.js';
import { planLefthookConfig } from '../install/lefthook-config.js';
import { lefthookProblems } from '../install/lefthook.js';
import { isNodeRecorded, planNodePath } from '../install/node-path.js';
import { planCallers, planEssentials, refuseEncryptedJournal } from '../install/plan.js';
import { planCallAfterRewriter } from '../install/prepare-script.js';
import { driverProblems, hookProblems } from '../install/probe.js';
import { applySteps, type Step, topicsOf } from '../install/steps.js';
import type { Repository } from '../repo/repository.js';

export interface Diagnosis {
  ok: boolean;
  version: string;
  /** What would stop a hook or a driver from running here. */
  problems: string[];
  fixed: string[];
  notes: string[];
}

/** Steps whose absence is a problem in itself. */
function requiredSteps(repo: Repository, setup: GitSetup): Step[] {
  const nodeSteps = isNodeRecorded(repo) ? [] : planNodePath(repo);
  return [...planEssentials(repo, setup), ...nodeSteps];
}

/** Steps without which everything may still run. */
function optionalSteps(repo: Repository, setup: GitSetup): Step[] {
  const movesAttributes = !setup.localOnly && isOverruledByLfs(repo);
  return [
    ...planCallers(repo, setup),
    ...(movesAttributes ? planTrackedAttributes(repo, setup.folder) : []),
  ];
}

async function setupProblems(repo: Repository, setup: GitSetup): Promise<string[]> {
  const problems = topicsOf(requiredSteps(repo, setup)).map(
    (topic) => `${topic}: missing, replaced or out of date; run \`git handoff doctor --fix\``,
  );
  problems.push(...lefthookProblems(repo));
  const manual = manualInstructions(repo, setup);
  if (manual.length > 0) problems.push(manual.join('\n'));
  const withoutHusky = dependsOnHusky(setup) ? await worktreesWithoutHusky(repo) : [];
  for (const root of withoutHusky)
    problems.push(`husky is not set up in ${root}, so no hook runs there; run \`npx husky\` in it`);
  return problems;
}

async function diagnose(repo: Repository): Promise<Pick<Diagnosis, 'problems' | 'notes'>> {
  const setup = await readGitSetup(repo);
  const optional = topicsOf(optionalSteps(repo, setup));
  const problems = await setupProblems(repo, setup);
  // Only a complete set-up is run, since a driver that is not ours would do its real work.
  if (problems.length === 0) {
    problems.push(...(await hookProblems(repo, setup, optional)));
    problems.push(...(await driverProblems(repo)));
  }
  const notes = await gapsInCover(repo, setup);
  if (problems.length === 0 && optional.length > 0)
    notes.push(`\`git handoff doctor --fix\` would renew ${optional.join(', ')}`);
  notes.push(...(await notesOnWorkflows(repo)));
  const agents = await diagnoseAgents(repo);
  return { problems: [...problems, ...agents.problems], notes: [...notes, ...agents.notes] };
}

/** Returns the topics of what it changed. */
async function mend(repo: Repository): Promise<string[]> {
  repo.refuseIfReadOnly();
  await refuseEncryptedJournal(repo);
  const setup = await readGitSetup(repo);
  const steps = [...requiredSteps(repo, setup), ...optionalSteps(repo, setup)];
  steps.push(...(await planLefthookConfig(repo, setup)));
  steps.push(...(await planCallAfterRewriter(repo, setup)));
  if (!setup.localOnly) steps.push(...(await diagnoseAgents(repo)).steps);
  await applySteps(steps);
  return topicsOf(steps);
}

/** Checks that every hook and driver would really run here, after mending what it can if `fix` is set. */
export async function doctor(
  here: Repository,
  { fix }: { fix?: boolean } = {},
): Promise<Diagnosis> {
  const repo = here.atTop();
  const fixed = fix ? await mend(repo) : [];
  const { problems, notes } = await diagnose(repo);
  return { ok: problems.length === 0, version: VERSION, problems, fixed, notes };
}
