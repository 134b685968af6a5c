// Looks at what would really happen: runs each hook and driver the way git would, in a mode that does no work.
import { join } from 'node:path';
import { HOOKS, type HookName } from '../core/hook-table.js';
import { attributeOf, configValue, runInGitShell } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';
import { hookTopic } from './add-shims.js';
import { HOOK_FILES_OFF } from './advice.js';
import { DRIVER_PATHS, type DriverPath } from './attributes.js';
import { configHookSection } from './git-config.js';
import type { GitSetup } from './git-setup.js';
import { isLefthooksFile } from './lefthook.js';
import { FIND_HOME } from './runtime.js';

async function answers(repo: Repository, code: string | undefined): Promise<boolean> {
  if (!code) return false;
  const output = await runInGitShell(repo, code, [], { HANDOFF_PROBE: '1' });
  return output.includes(`handoff-hooks ${VERSION}`);
}

async function answersFromConfig(repo: Repository, hook: HookName): Promise<boolean> {
  const section = configHookSection(hook);
  const isDisabled = (await configValue(repo, `${section}.enabled`, 'bool')) === 'false';
  const hasEvent = (await configValue(repo, `${section}.event`)) === hook;
  if (isDisabled || !hasEvent) return false;
  return answers(repo, await configValue(repo, `${section}.command`));
}

async function hookProblem(
  repo: Repository,
  setup: GitSetup,
  hook: HookName,
  isFixable: boolean,
): Promise<string[]> {
  // The probe would run a `<hook>.legacy` that an old prek passes over.
  const isPassedOver = setup.hasOldPrek && isFixable;
  const probe = `${FIND_HOME}; sh "$home/hooks/probe" ${hook}`;
  if (!isPassedOver && (await answers(repo, probe))) return [];
  const runsFromConfig = setup.config.runsConfigHooks && (await answersFromConfig(repo, hook));
  // lefthook writes its files anew at each change of its config, so no fix would last.
  const isWorthFixing = isFixable && !isLefthooksFile(join(setup.folder.path, hook));
  if (runsFromConfig && !isWorthFixing) return [];
  // An editor or a GUI may bring an older git of its own, which ignores the config.
  const symptom = runsFromConfig ? 'runs only under git 2.54 or newer' : 'did not answer';
  return [`${hookTopic(hook)} ${symptom}: ${adviceFor(setup, hook, isFixable)}`];
}

function adviceFor({ folder }: GitSetup, hook: HookName, isFixable: boolean): string {
  if (folder.kind === 'off') return HOOK_FILES_OFF;
  if (isFixable) return 'its file is missing or was changed; run `git handoff doctor --fix`';
  const file = join(folder.path, hook);
  return `check that ${file} is executable, that Node is 20 or newer, and that neither HUSKY nor LEFTHOOK is 0`;
}

/** `fixable` has the topics of the steps that `doctor --fix` would take. */
export async function hookProblems(
  repo: Repository,
  setup: GitSetup,
  fixable: readonly string[],
): Promise<string[]> {
  if (repo.env.HANDOFF_HOOKS === '0') return ['HANDOFF_HOOKS=0 turns the hooks off; unset it'];
  const problems = await Promise.all(
    HOOKS.map((hook) => hookProblem(repo, setup, hook, fixable.includes(hookTopic(hook)))),
  );
  return problems.flat();
}

async function driverProblem(repo: Repository, { driver, sample }: DriverPath): Promise<string[]> {
  const chosen = await attributeOf(repo, 'merge', sample);
  if (chosen !== driver) {
    return [
      `${sample} is merged by "${chosen}" and not by ${driver}; remove the later line in info/attributes that says so`,
    ];
  }
  if (await answers(repo, await configValue(repo, `merge.${driver}.driver`))) return [];
  return [
    `the ${driver} merge driver did not answer when it was run; \`git config --show-origin merge.${driver}.driver\` shows who set it`,
  ];
}

export async function driverProblems(repo: Repository): Promise<string[]> {
  const problems = await Promise.all(DRIVER_PATHS.map((path) => driverProblem(repo, path)));
  return problems.flat();
}
