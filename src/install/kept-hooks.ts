// A hook that cannot take a shim, such as a Python script or a link, moves to a folder beside the
// hooks folder. There it has the same name and depth, and hooks/run-kept links its neighbours in.
import { basename, dirname, join } from 'node:path';
import { HOOKS, type HookName } from '../core/hook-table.js';
import { statOf } from '../repo/files.js';
import { toRawText } from './block-files.js';
import { type Draft, pathsIn, plainFile, removeFolderIfEmpty } from './draft.js';
import type { HooksFolder } from './hooks-folder.js';
import { packageText } from './runtime.js';
import { KEPT_RUNNER } from './shim.js';
import { moveFile, type Step } from './steps.js';

export const KEPT_SUFFIX = '.before-handoff';
const IGNORE_FILE = '.gitignore';
const IGNORE_HEADING = '# The rest are links that the hooks make for themselves.';
const REASON = { topic: 'the folder of earlier hooks' };

function isHookName(name: string): boolean {
  return HOOKS.some((hook) => hook === name);
}

/** There is more than one when two hooks of one name had to be kept. */
export function keptFoldersOf(folder: string): string[] {
  return pathsIn(dirname(folder)).filter((path) => path.startsWith(folder + KEPT_SUFFIX));
}

/** A link that hooks/run-kept made: to a neighbour, or from another name of a kept hook. */
function isOurLink(draft: Draft, folder: string, path: string): boolean {
  const file = draft.get(path);
  if (!file?.isLink) return false;
  const name = basename(path);
  const isOtherName = isHookName(file.text) && !isHookName(name);
  return isOtherName || file.text === `../${basename(folder)}/${name}`;
}

export function isKeptHook(draft: Draft, folder: string, path: string): boolean {
  return draft.get(path) !== undefined && !isOurLink(draft, folder, path);
}

/** The hooks of this name that have been moved aside, the latest first. */
export function keptVersionsOf(draft: Draft, folder: string, hook: HookName): string[] {
  const paths = keptFoldersOf(folder)
    .sort()
    .map((keptFolder) => join(keptFolder, hook));
  return paths.filter((path) => isKeptHook(draft, folder, path)).reverse();
}

/** Where the hook at `path` can be kept without replacing another. */
export function freeKeptPath(draft: Draft, folder: string, path: string, hook: HookName): string {
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? KEPT_SUFFIX : `${KEPT_SUFFIX}-${number}`;
    const kept = join(folder + suffix, hook);
    const isSameHook = draft.get(kept)?.text === draft.get(path)?.text;
    if (isSameHook || !isKeptHook(draft, folder, kept)) return kept;
  }
}

function hooksKeptIn(draft: Draft, folder: string, keptFolder: string): HookName[] {
  return HOOKS.filter((hook) => isKeptHook(draft, folder, join(keptFolder, hook)));
}

/** Gives a folder of kept hooks its runner, and in the work tree hides the links from git. */
export function equipKeptFolder(draft: Draft, folder: HooksFolder, keptFolder: string): void {
  const put = (name: string, text: string): void => {
    const path = join(keptFolder, name);
    draft.set(path, plainFile(toRawText(text), draft.get(path)?.mode || 0o644), REASON);
  };
  put(KEPT_RUNNER, packageText('hooks/run-kept'));
  if (folder.kind === 'private') return;
  const shared = [IGNORE_FILE, KEPT_RUNNER, ...hooksKeptIn(draft, folder.path, keptFolder)];
  put(IGNORE_FILE, [IGNORE_HEADING, '*', ...shared.map((name) => `!/${name}`), ''].join('\n'));
}

function isOurFile(draft: Draft, folder: string, path: string): boolean {
  if (basename(path) === KEPT_RUNNER || isOurLink(draft, folder, path)) return true;
  return basename(path) === IGNORE_FILE && draft.textOf(path).startsWith(IGNORE_HEADING);
}

/** What a hook wrote beside itself goes back to the hooks folder with it. */
function emptyKeptFolder(draft: Draft, folder: string, keptFolder: string): Step[] {
  const moves: Step[] = [];
  for (const path of pathsIn(keptFolder)) {
    const home = join(folder, basename(path));
    const remains = draft.get(path) !== undefined || statOf(path)?.isDirectory();
    if (isOurFile(draft, folder, path)) draft.set(path, undefined, REASON);
    else if (remains && !statOf(home)) moves.push(moveFile(REASON.topic, path, home));
  }
  return [...moves, removeFolderIfEmpty(REASON.topic, keptFolder)];
}

/** The steps of the draft, and those that remove the kept folders in which it leaves no hook. */
export function finishDraft(draft: Draft, folder: string): Step[] {
  const removals = keptFoldersOf(folder)
    .filter((keptFolder) => hooksKeptIn(draft, folder, keptFolder).length === 0)
    .flatMap((keptFolder) => emptyKeptFolder(draft, folder, keptFolder));
  const steps = draft.steps();
  return steps.length > 0 ? [...steps, ...removals] : [];
}
