import { Refusal, UsageError } from '../core/errors.js';
import { isInHandoffFolder } from '../core/layout.js';
import { gapsInCover, manualInstructions } from '../install/advice.js';
import { planAgentInstall } from '../install/agents/install.js';
import { filterOnJournal, planTrackedAttributes } from '../install/attributes.js';
import { type GitSetup, readGitSetup } from '../install/git-setup.js';
import { NO_WORKFLOWS, planWorkflows } from '../install/github/plan.js';
import { defaultTrunk } from '../install/github/trunk.js';
import { gitPathOf, isBelow, isShared, scriptsFolderOf } from '../install/hooks-folder.js';
import { planJournalFiles } from '../install/journal-files.js';
import { KEPT_SUFFIX, keptFoldersOf } from '../install/kept-hooks.js';
import { planLefthookConfig } from '../install/lefthook-config.js';
import { planNodePath } from '../install/node-path.js';
import { planCallers, planEssentials, refuseEncryptedJournal } from '../install/plan.js';
import { NO_PREPARE_SCRIPT, planPrepareScript } from '../install/prepare-script.js';
import { applySteps, describeSteps, topicsOf } from '../install/steps.js';
import { makeJournalFolders } from '../recording/starter-files.js';
import { hasWorkTree } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';
import { uncommittedFiles } from '../repo/working-tree.js';

export interface InstallOptions {
  /** Only say what would be done. */
  dryRun?: boolean;
  /** Change no tracked file, now or in later runs. */
  local?: boolean;
  /** Move a hand-written HANDOFF.md or skill to the archive, and write ours. */
  adopt?: boolean;
  /** Change the generated files on this branch only. */
  trunk?: string;
  /** The coding agents to set up: `claude`, `codex`, `gemini`. */
  for?: string[];
  /** Also register the MCP server with them. */
  mcp?: boolean;
  /** Turn on trunk mode for the default branch, and write the GitHub workflows. */
  github?: boolean;
  /** What the workflows run: a tarball in the repository, or `<git URL>#<commit>`. */
  from?: string;
}

export interface InstallResult {
  /** What was set up, or would be. */
  changes: string[];
  /** What the user must do by hand before the hooks run. */
  manualSteps: string[];
  /** What the hooks do not cover, such as a journal below the top. */
  gaps: string[];
  /** What the user should know after a change. */
  notes: string[];
  /** The paths that are to be committed. */
  toCommit: string[];
  /** Whether `git handoff` is this program. */
  hasAlias: boolean;
  /** Whether installing the project's packages sets up the other clones. */
  servesClones: boolean;
}

function sharedHookFolders(repo: Repository, { folder }: GitSetup): string[] {
  const scripts = scriptsFolderOf(folder);
  if (!isShared(folder) || !isBelow(repo.root, scripts)) return [];
  // The first kept folder counts even when it is gone, since its removal is to be committed.
  const folders = new Set([scripts, scripts + KEPT_SUFFIX, ...keptFoldersOf(scripts)]);
  return [...folders].map((path) => gitPathOf(repo.root, path));
}

async function pathsToCommit(
  repo: Repository,
  setup: GitSetup,
  written: readonly string[],
): Promise<string[]> {
  if (setup.localOnly) return [];
  const candidates = [
    '.gitattributes',
    '.handoff',
    '.handoffrc.json',
    'HANDOFF.md',
    ...sharedHookFolders(repo, setup),
    ...written.filter((path) => !isInHandoffFolder(path)),
  ];
  const changed = await uncommittedFiles(repo, candidates);
  return candidates.filter((candidate) =>
    changed.some((path) => `${path}/`.startsWith(`${candidate}/`)),
  );
}

async function notesOn(
  repo: Repository,
  setup: GitSetup,
  trunk: string | undefined,
): Promise<string[]> {
  const notes: string[] = [];
  if (setup.config.hasForeignAlias)
    notes.push(
      'Your own `git handoff` alias is kept, so run commands as `npx handoff-hooks <command>`.',
    );
  const filter = await filterOnJournal(repo);
  if (filter)
    notes.push(
      `The "${filter}" filter does not apply to the journal, which is committed as plain text: \`git add --renormalize .handoff HANDOFF.md\` converts what is committed already.`,
    );
  if (!trunk)
    notes.push(
      'Hosts run no merge drivers, so pull requests conflict on HANDOFF.md there: `git handoff install --github` avoids that on GitHub, and `--trunk main` on any host.',
    );
  return notes;
}

async function chooseTrunk(
  repo: Repository,
  { localOnly }: GitSetup,
  { github, from, trunk }: InstallOptions,
): Promise<string | undefined> {
  if (from !== undefined && !github) throw new UsageError('--from goes with --github');
  if (!github) return trunk;
  if (localOnly)
    throw new Refusal(
      '--github writes files to commit, and a --local install changes no tracked file',
    );
  return trunk ?? defaultTrunk(repo);
}

/** Sets up the hooks, the merge drivers and the alias in this clone, or upgrades them. */
export async function install(
  here: Repository,
  options: InstallOptions = {},
): Promise<InstallResult> {
  const repo = here.atTop();
  if (!options.dryRun) repo.refuseIfReadOnly();
  const setup = await readGitSetup(repo, options.local);
  if (!(await hasWorkTree(repo)))
    throw new Refusal('install needs a work tree; run it in a checkout');
  await refuseEncryptedJournal(repo);
  const agents = await planAgentInstall(repo, { ...options, localOnly: setup.localOnly });
  const journal = await planJournalFiles(repo, {
    adopt: options.adopt,
    trunk: await chooseTrunk(repo, setup, options),
    localOnly: setup.localOnly,
  });
  const attributes = setup.localOnly ? [] : planTrackedAttributes(repo, setup.folder);
  const script = setup.localOnly ? NO_PREPARE_SCRIPT : await planPrepareScript(repo, setup);
  const lefthook = await planLefthookConfig(repo, setup);
  const workflows = setup.localOnly
    ? NO_WORKFLOWS
    : await planWorkflows(repo, journal.trunk, options);
  // The runtime comes first, so that nothing points at a missing one.
  const steps = [
    ...planEssentials(repo, setup),
    ...planNodePath(repo),
    ...planCallers(repo, setup),
    ...attributes,
    ...journal.steps,
    ...agents.steps,
    ...script.steps,
    ...lefthook,
    ...workflows.steps,
  ];
  const notes = await notesOn(repo, setup, journal.trunk);
  for (const part of [agents, script, workflows])
    notes.push(...part.notes.map((note) => `Note: ${note}.`));
  notes.push(...agents.trust);
  const written = [
    ...topicsOf([...agents.steps, ...script.steps, ...lefthook]),
    ...workflows.paths,
  ];
  if (!options.dryRun) {
    await applySteps(steps);
    if (journal.startsJournal) makeJournalFolders(repo);
  }
  return {
    changes: describeSteps(steps),
    manualSteps: manualInstructions(repo, setup),
    gaps: await gapsInCover(repo, setup),
    notes,
    toCommit: await pathsToCommit(repo, setup, written),
    hasAlias: !options.dryRun && !setup.config.hasForeignAlias,
    servesClones: script.servesClones,
  };
}
