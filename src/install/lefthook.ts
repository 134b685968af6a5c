// lefthook writes its hook files anew whenever it installs or its config changes. Each then sources
// the file that its `rc` option names, before any rule can skip the hook, so we name our shim there.
import { basename, join } from 'node:path';
import { HOOKS } from '../core/hook-table.js';
import { RUNTIME_FOLDER } from '../core/layout.js';
import { isBeyondLink, statOf } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { siblingRoots } from '../repo/worktrees.js';
import { planBlock, planBlockRemoval, rawTextOf } from './block-files.js';
import { withoutBlock } from './blocks.js';
import { pathsIn } from './draft.js';
import type { GitSetup } from './git-setup.js';
import { gitPathOf } from './hooks-folder.js';
import { KEPT_SUFFIX } from './kept-hooks.js';
import { SHIMS_FOLDER } from './runtime.js';
import { type Step, withDetail } from './steps.js';

const LOCAL_CONFIG = 'lefthook-local.yml';
const MAIN_CONFIG = /^\.?lefthook\.(?:ya?ml|toml|jsonc?)$/;
const TOPIC = `the call in ${LOCAL_CONFIG}`;
const SHIMS = `${RUNTIME_FOLDER}/${SHIMS_FOLDER}/`;
export const RC = `"$(git rev-parse --git-common-dir)/${SHIMS}\${0##*/}"`;
export const RC_LINE = `rc: '${RC}'`;
export const WHY_THE_CALL = 'for when lefthook writes its hooks anew';

export function sourcesOurShim(hookText: string): boolean {
  return hookText.includes(SHIMS);
}

export function isLefthooksFile(path: string): boolean {
  return rawTextOf(path).includes('LEFTHOOK');
}

/** lefthook keeps a hook that it replaces as `<hook>.old`, never runs it, and refuses to replace another while it is there. */
export function isLefthookBackup(path: string): boolean {
  return path.endsWith('.old') && isLefthooksFile(path.slice(0, -'.old'.length));
}

function localConfigOf(root: string): string {
  return join(root, LOCAL_CONFIG);
}

function excludeFile(repo: Repository): string {
  return join(repo.gitFolders.common, 'info', 'exclude');
}

/** Where git runs hooks from its config, those step in for a hook file that has lost our call. */
export function needsLefthookCall({ config, folder }: GitSetup): boolean {
  if (config.runsConfigHooks || folder.kind !== 'private') return false;
  const places = [folder.path, folder.path + KEPT_SUFFIX];
  const files = places.flatMap((place) => HOOKS.map((hook) => join(place, hook)));
  return files.some(isLefthooksFile);
}

/** lefthook reads one local config and one `rc`, and the user's own are not ours to replace. */
function isInOurWay(configFile: string): boolean {
  const name = basename(configFile);
  if (!/^\.?lefthook(?:-local)?\./.test(name)) return false;
  const text = rawTextOf(configFile);
  const theirs = withoutBlock(text);
  const isTheirLocalConfig = name.includes('-local') && theirs === text;
  const rcLines = theirs.match(/^\s*"?rc"?\s*[:=].*/gm) ?? [];
  return isTheirLocalConfig || rcLines.some((line) => !sourcesOurShim(line));
}

function configFilesOf(root: string): string[] {
  return [root, join(root, '.config')].flatMap(pathsIn);
}

/** From the top of the work tree. A link is never written through, so it does not count. */
export function mainConfigOf(root: string): string | undefined {
  const file = configFilesOf(root).find((each) => MAIN_CONFIG.test(basename(each)));
  const path = file && statOf(file)?.isFile() ? gitPathOf(root, file) : undefined;
  return path && !isBeyondLink(root, path) ? path : undefined;
}

/** The team may set an `rc` after our install, and the local config wins. */
export function lefthookProblems(repo: Repository): string[] {
  const hasOurRc = rawTextOf(localConfigOf(repo.root)).includes(RC_LINE);
  if (!hasOurRc) return [];
  return configFilesOf(repo.root)
    .filter(isInOurWay)
    .map(
      (file) =>
        `${TOPIC} hides settings of ${basename(file)}; run \`git handoff doctor --fix && lefthook install && git handoff doctor --fix\``,
    );
}

/** The worktrees share the hook files, and lefthook writes them by the config of whichever it runs in. */
function worktreeRoots(repo: Repository): string[] {
  return [repo.root, ...siblingRoots(repo)];
}

/** Without a config, as on a branch from before lefthook, a worktree is left as it is. */
function takesOurCall(root: string): boolean {
  const files = configFilesOf(root);
  const hasConfig = files.some((file) => MAIN_CONFIG.test(basename(file)));
  const isLink = statOf(localConfigOf(root))?.isSymbolicLink();
  return hasConfig && !isLink && !files.some(isInOurWay);
}

export function planLefthook(repo: Repository, setup: GitSetup): Step[] {
  if (!needsLefthookCall(setup)) return planLefthookRemoval(repo);
  const roots = worktreeRoots(repo);
  const taken = roots.filter((root) => configFilesOf(root).some(isInOurWay));
  if (taken.length === roots.length) return planLefthookRemoval(repo);
  const additions = withDetail(WHY_THE_CALL, [
    ...roots
      .filter(takesOurCall)
      .flatMap((root) => planBlock(TOPIC, localConfigOf(root), [RC_LINE])),
    ...planBlock(TOPIC, excludeFile(repo), [`/${LOCAL_CONFIG}`]),
  ]);
  return [...additions, ...taken.flatMap((root) => planBlockRemoval(TOPIC, localConfigOf(root)))];
}

export function planLefthookRemoval(repo: Repository): Step[] {
  const configs = worktreeRoots(repo).map(localConfigOf);
  return [...configs, excludeFile(repo)].flatMap((file) => planBlockRemoval(TOPIC, file));
}
