// In a Node project that depends on us, the `prepare` script sets up each clone. In one that only has a tool
// which writes the hook files anew whenever packages are installed, it puts our shims back.
import { join, posix } from 'node:path';
import { textOf } from '../core/text.js';
import { isRecord } from '../journal/config.js';
import { jsonValueOf } from '../journal/parse.js';
import { isBeyondLink, statOf } from '../repo/files.js';
import { trackedFiles } from '../repo/git-index.js';
import { valueAt } from '../core/json.js';
import type { Repository } from '../repo/repository.js';
import type { GitSetup } from './git-setup.js';
import { gitPathOf } from './hooks-folder.js';
import { ALIAS_CALL, callsInstall, PACKAGE_CALL, withCall, withoutCall } from './script-text.js';
import { SettingsFile } from './settings-files.js';
import { readIfFile, type Step, withDetail } from './steps.js';

const MANIFEST = 'package.json';
const DEPENDENCY_LISTS = ['devDependencies', 'dependencies', 'optionalDependencies'];

interface Package {
  /** Of its package.json, from the top of the work tree. */
  path: string;
  manifest: Record<string, unknown>;
}

/** The package whose scripts get our call. */
interface Caller extends Package {
  call: string;
}

function withoutCalls(script: string): string {
  return withoutCall(withoutCall(script, PACKAGE_CALL), ALIAS_CALL);
}

/** The package.json of the folder in which the user, or the package manager, stands. */
export function manifestAtCaller(repo: Repository): string {
  return gitPathOf(repo.root, join(repo.callerFolder, MANIFEST));
}

export function isInNodeModules(path: string): boolean {
  return path.split('/').includes('node_modules');
}

/** The top's package comes first, then the user's own. One that cannot be read is not ours to judge. */
async function packagesOf(repo: Repository): Promise<Package[]> {
  const tracked = await trackedFiles(repo, [`:(glob)**/${MANIFEST}`]);
  const paths = [...new Set([MANIFEST, manifestAtCaller(repo), ...tracked])];
  return paths
    .filter((path) => !isInNodeModules(path) && !isBeyondLink(repo.root, path))
    .flatMap((path) => {
      const manifest = jsonValueOf(textOf(readIfFile(join(repo.root, path))));
      return isRecord(manifest) ? [{ path, manifest }] : [];
    });
}

function dependsOn({ manifest }: Package, name: string, versions = /^/): boolean {
  const ranges = DEPENDENCY_LISTS.map((list) => valueAt(manifest, [list, name]));
  return ranges.some((range) => typeof range === 'string' && versions.test(range));
}

function rewritesHooks(one: Package): boolean {
  const hasOldHusky = dependsOn(one, 'husky', /^[~^=]?[0-4](?:\.|$)/);
  return hasOldHusky || dependsOn(one, 'simple-git-hooks') || dependsOn(one, 'yorkie');
}

function scriptOf({ manifest }: Package, name: string): string {
  const script = valueAt(manifest, ['scripts', name]);
  return typeof script === 'string' ? script : '';
}

/** From version 2 on, yarn runs `prepare` only when it packs. */
function skipsPrepare(repo: Repository, { path, manifest }: Package): boolean {
  const manager = manifest.packageManager;
  if (typeof manager === 'string') return /^yarn@(?!1\.)/.test(manager);
  const folders = [repo.root, join(repo.root, posix.dirname(path))];
  return folders.some((folder) => statOf(join(folder, '.yarnrc.yml')));
}

/** One package is enough, and several would install at the same moment. */
async function chooseCaller(repo: Repository, { config }: GitSetup): Promise<Caller | undefined> {
  const packages = await packagesOf(repo);
  const dependents = packages.filter((one) => dependsOn(one, 'handoff-hooks'));
  const chosen = dependents.find((one) => callsInstall(scriptOf(one, 'prepare'))) ?? dependents[0];
  if (chosen) return { ...chosen, call: PACKAGE_CALL };
  // Hooks that git runs from its config step in by themselves.
  if (config.runsConfigHooks) return undefined;
  const rewriter = packages.find(rewritesHooks);
  return rewriter && { ...rewriter, call: ALIAS_CALL };
}

async function planCalls(repo: Repository, caller: Caller, names: string[]): Promise<Step[]> {
  const hasCall = (script: string): boolean => callsInstall(script) || script.includes(caller.call);
  const missing = names.filter((name) => !hasCall(scriptOf(caller, name)));
  if (missing.length === 0) return [];
  const file = await SettingsFile.open(repo, caller.path);
  for (const name of missing) {
    const script = file.get(['scripts', name]) ?? '';
    if (typeof script !== 'string') throw file.refusal(`"scripts.${name}" is no text`);
    file.set(['scripts', name], withCall(withoutCalls(script), caller.call));
  }
  const purpose =
    caller.call === PACKAGE_CALL
      ? 'set up each clone'
      : 'put our hooks back whenever packages are installed';
  return withDetail(`where ${missing.join(' and ')} will ${purpose}`, file.steps(repo));
}

export interface PreparePlan {
  steps: Step[];
  notes: string[];
  /** Whether installing the project's packages sets a clone up. */
  servesClones: boolean;
}

export const NO_PREPARE_SCRIPT: PreparePlan = { steps: [], notes: [], servesClones: false };

export async function planPrepareScript(repo: Repository, setup: GitSetup): Promise<PreparePlan> {
  const chosen = await chooseCaller(repo, setup);
  if (!chosen) return NO_PREPARE_SCRIPT;
  const needsPostinstall = skipsPrepare(repo, chosen);
  // The postinstall of a published package would run for everyone who installs that package.
  const addsPostinstall = needsPostinstall && chosen.manifest.private === true;
  const names = addsPostinstall ? ['prepare', 'postinstall'] : ['prepare'];
  const steps = await planCalls(repo, chosen, names);
  if (chosen.call === ALIAS_CALL) return { steps, notes: [], servesClones: false };
  if (addsPostinstall || !needsPostinstall) return { steps, notes: [], servesClones: true };
  const note = `yarn 2 and later do not run prepare, and ${chosen.path} is not "private", so it gets no postinstall; each clone runs \`yarn prepare\` once`;
  return { steps, notes: [note], servesClones: false };
}

/** For `doctor --fix`: without the call, such a tool undoes the fix at the next install of packages. */
export async function planCallAfterRewriter(repo: Repository, setup: GitSetup): Promise<Step[]> {
  const isNeeded = !setup.localOnly && (await packagesOf(repo)).some(rewritesHooks);
  return isNeeded ? (await planPrepareScript(repo, setup)).steps : [];
}

async function planCallRemoval(repo: Repository, one: Package): Promise<Step[]> {
  const names = ['prepare', 'postinstall'].filter(
    (name) => withoutCalls(scriptOf(one, name)) !== scriptOf(one, name),
  );
  if (names.length === 0) return [];
  const file = await SettingsFile.open(repo, one.path);
  for (const name of names) {
    const rest = withoutCalls(scriptOf(one, name));
    if (rest) file.set(['scripts', name], rest);
    else file.remove(['scripts', name]);
  }
  return file.steps(repo).map((step) => ({ ...step, topic: `our call in ${one.path}` }));
}

export async function planPrepareScriptRemoval(repo: Repository): Promise<Step[]> {
  const packages = await packagesOf(repo);
  return (await Promise.all(packages.map((one) => planCallRemoval(repo, one)))).flat();
}
