import { dirname, relative } from 'node:path';
import { Refusal } from '../core/errors.js';
import { filterOnJournal, planTrackedAttributes } from '../install/attributes.js';
import { keptFolderOf } from '../install/hook-files.js';
import { HUSKY_GAP } from '../install/husky.js';
import { planJournalFiles } from '../install/journal-files.js';
import {
  type GitSetup,
  manualInstructions,
  planHooksAndDrivers,
  readGitSetup,
} from '../install/plan.js';
import { applySteps, topicsOf } from '../install/steps.js';
import { makeJournalFolders } from '../recording/starter-files.js';
import { hasWorkTree } from '../repo/config.js';
import type { Repository } from '../repo/repository.js';
import { uncommittedFiles } from '../repo/working-tree.js';

export interface InstallOptions {
  /** Only say what would be done. */
  dryRun?: boolean;
  /** Change no tracked file, now or in later runs. */
  local?: boolean;
  /** Move a hand-written HANDOFF.md to the archive and generate one. */
  adopt?: boolean;
  /** Change the generated files on this branch only. */
  trunk?: string;
}

export interface InstallResult {
  /** What was set up, or would be. */
  changes: string[];
  /** What the user must do by hand before the hooks run. */
  manualSteps: string[];
  /** What the user should know. */
  notes: string[];
  /** The paths that are to be committed. */
  toCommit: string[];
  /** Whether `git handoff` is this program. */
  hasAlias: boolean;
}

function sharedHookFolders(repo: Repository, { folder }: GitSetup): string[] {
  if (folder.kind !== 'husky' && folder.kind !== 'tracked') return [];
  const path = relative(repo.root, folder.kind === 'husky' ? dirname(folder.path) : folder.path);
  return [path, keptFolderOf(path)];
}

async function pathsToCommit(repo: Repository, setup: GitSetup): Promise<string[]> {
  if (setup.localOnly) return [];
  const candidates = [
    '.gitattributes',
    '.handoff',
    '.handoffrc.json',
    'HANDOFF.md',
    ...sharedHookFolders(repo, setup),
  ];
  const changed = await uncommittedFiles(repo, candidates);
  return candidates.filter((candidate) =>
    changed.some((path) => `${path}/`.startsWith(`${candidate}/`)),
  );
}

function notesOn(
  { config, folder }: GitSetup,
  trunk: string | undefined,
  filter: string | undefined,
): string[] {
  const notes: string[] = [];
  if (config.hasForeignAlias)
    notes.push(
      'Your own `git handoff` alias is kept, so run commands as `npx handoff-hooks <command>`.',
    );
  if (folder.kind === 'husky' && !config.runsConfigHooks) notes.push(`Note: ${HUSKY_GAP}.`);
  if (filter)
    notes.push(
      `The "${filter}" filter does not apply to the journal, which is committed as plain text: \`git add --renormalize .handoff HANDOFF.md\` converts what is committed already.`,
    );
  if (!trunk)
    notes.push(
      'Hosts run no merge drivers, so pull requests conflict on HANDOFF.md there: `git handoff install --trunk main` avoids that.',
    );
  return notes;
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
  const journal = await planJournalFiles(repo, {
    adopt: options.adopt,
    trunk: options.trunk,
    localOnly: setup.localOnly,
  });
  const attributes = setup.localOnly ? [] : planTrackedAttributes(repo);
  const steps = [...planHooksAndDrivers(repo, setup, true), ...attributes, ...journal.steps];
  const notes = notesOn(setup, journal.trunk, await filterOnJournal(repo));
  if (!options.dryRun) {
    await applySteps(steps);
    if (journal.startsJournal) makeJournalFolders(repo);
  }
  return {
    changes: topicsOf(steps),
    manualSteps: manualInstructions(setup),
    notes,
    toCommit: await pathsToCommit(repo, setup),
    hasAlias: !options.dryRun && !setup.config.hasForeignAlias,
  };
}
