// Looks at what would really happen: runs each hook and driver the way git would, in a mode that does no work.
import { join } from 'node:path';
import { attributeOf, configValue, runInGitShell } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';
import { DRIVER_PATHS } from './attributes.js';
import { rawTextOf } from './block-files.js';
import { hasBlock } from './blocks.js';
import { HOOKS } from '../core/hook-table.js';
import { callerOf, type GitSetup } from './plan.js';

/** Runs shell code through an alias, and so with the shell and the environment that git gives its hooks. */
async function answers(
  repo: Repository,
  code: string | undefined,
  args: readonly string[] = [],
): Promise<boolean> {
  if (!code) return false;
  const output = await runInGitShell(repo, code, args, { HANDOFF_PROBE: '1' });
  return output.includes(`handoff-hooks ${VERSION}`);
}

async function hookProblem(repo: Repository, setup: GitSetup, hook: string): Promise<string[]> {
  const caller = callerOf(setup, hook);
  const first = join(setup.folder.path, hook);
  // The pre-commit framework would go on to run the user's checks, so only its being executable is tested.
  if (
    hasBlock(rawTextOf(caller)) &&
    (await answers(repo, '[ -x "$1" ] && "$2"', [
      first,
      setup.folder.kind === 'husky' ? first : caller,
    ]))
  )
    return [];
  const key = `hook.handoff-hooks-${hook}`;
  const isConfigured =
    setup.config.runsConfigHooks && (await configValue(repo, `${key}.enabled`, 'bool')) !== 'false';
  if (isConfigured && (await answers(repo, await configValue(repo, `${key}.command`)))) return [];
  return [
    `the ${hook} hook did not answer when it was run; check that ${first} is executable, that Node is installed, and that HUSKY is not 0`,
  ];
}

async function driverProblem(
  repo: Repository,
  { driver, sample }: (typeof DRIVER_PATHS)[number],
): Promise<string[]> {
  const chosen = await attributeOf(repo, 'merge', sample);
  if (chosen !== driver)
    return [
      `${sample} is merged by "${chosen}" and not by ${driver}; remove the later line in info/attributes that says so`,
    ];
  if (await answers(repo, await configValue(repo, `merge.${driver}.driver`))) return [];
  return [
    `the ${driver} merge driver did not answer when it was run; \`git config --show-origin merge.${driver}.driver\` shows who set it`,
  ];
}

/** What does not work although every file and setting is in place. */
export async function probeProblems(repo: Repository, setup: GitSetup): Promise<string[]> {
  const hooks =
    repo.env.HANDOFF_HOOKS === '0'
      ? [['HANDOFF_HOOKS=0 turns the hooks off; unset it']]
      : HOOKS.map((hook) => hookProblem(repo, setup, hook));
  return (
    await Promise.all([...hooks, ...DRIVER_PATHS.map((path) => driverProblem(repo, path))])
  ).flat();
}
