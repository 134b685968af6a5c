// The lines that call the runtime from a hook file. A team may commit them, so they call only what
// every release of the runtime has, and they do no harm in a clone without one.
import {
  HOOKS,
  HOOKS_WITH_INPUT,
  type HookName,
  LFS_HOOKS,
  REST_HAS_RUN,
} from '../core/hook-table.js';
import { RUNTIME_FOLDER } from '../core/layout.js';
import { blockIn, marked, withoutBlock } from './blocks.js';

/** In a folder of kept hooks: the script that runs one. */
export const KEPT_RUNNER = '.run-kept';

const ROLES = [
  /** In a shell script of someone else's. */
  'guest',
  /** In a file that we made where there was none. */
  'owner',
  /** In a file that we made in place of a hook which cannot take a shim. */
  'stand-in',
  /** In a file that husky runs, or that we may not write. It says nothing in a clone without the install. */
  'call',
] as const;
export type Role = (typeof ROLES)[number];

export interface Shim {
  hook: HookName;
  role: Role;
  /** For a stand-in. */
  kept?: KeptFolder | undefined;
  /** For an owner: whether `husky add` of husky 8 may append the team's commands to its file. */
  isAmongHusky8?: boolean;
}

/** The folder, beside the hooks folder, that has the hook. */
interface KeptFolder {
  name: string;
  /** Its path from the top, by which a copy of the stand-in in `.git/hooks` finds it too. */
  inWorkTree: string | undefined;
}

/**
 * The pre-commit framework reads this line of `<hook>.legacy` itself, and on Windows finds no
 * `/bin/sh`. It may give any hook that name later. Elsewhere `env` would only cost time.
 */
export function interpreterLineFor(path: string): string {
  const needsEnv = process.platform === 'win32' || path.endsWith('.legacy');
  return needsEnv ? '#!/usr/bin/env sh\n' : '#!/bin/sh\n';
}

function runLine(hook: HookName, command: string): string {
  return HOOKS_WITH_INPUT.includes(hook) ? `printf %s "$handoff_input" | ${command}` : command;
}

/** Another program's hook stops ours only where it can stop git. */
function onFailure(hook: HookName): string {
  return hook.startsWith('pre-') ? 'exit' : 'true';
}

function findRuntime(hook: HookName): string[] {
  return [
    'if [ -z "${GIT_DIR-}" ] && [ -d .git ]; then handoff_git=.git; else handoff_git=$(git rev-parse --git-common-dir); fi',
    `handoff_script="$handoff_git/${RUNTIME_FOLDER}/hooks/${hook}"`,
    '[ -z "${HANDOFF_PROBE-}" ] || exec sh "$handoff_script"',
  ];
}

function runnerIn(folder: string): string {
  return `${folder.replace(/["$`\\]/g, '\\$&')}/${KEPT_RUNNER}`;
}

function runKept(hook: HookName, { name, inWorkTree }: KeptFolder): string[] {
  const runner = `../${runnerIn(name)}`;
  const byGit = inWorkTree
    ? `$(git rev-parse --show-toplevel)/${runnerIn(inWorkTree)}`
    : `$(git rev-parse --git-path hooks)/${runner}`;
  const run = runLine(hook, `sh "$handoff_kept" ${hook} "$0" "$@"`);
  return [
    `handoff_kept="\${0%/*}/${runner}"`,
    `[ -f "$handoff_kept" ] || handoff_kept="${byGit}"`,
    `[ ! -f "$handoff_kept" ] || ${run} || ${onFailure(hook)}`,
  ];
}

function runRuntime({ hook, role }: Shim): string[] {
  const runsRestFirst = hook === 'pre-commit' && role === 'guest';
  const shell = runsRestFirst ? ' HANDOFF_SHELL_FLAGS="-$-"' : '';
  const run = runLine(hook, `HANDOFF_CALLER="$PPID $0"${shell} sh "$handoff_script" "$@"`);
  return [
    `[ ! -f "$handoff_script" ] || ${run} ||`,
    `  { [ $? = ${REST_HAS_RUN} ]; exit; } # ${REST_HAS_RUN}: all is well, and the rest of this file has run.`,
  ];
}

const MISSING_RUNTIME_HINT = [
  '[ -f "$handoff_script" ] || [ ! -d .handoff ] || [ "${HANDOFF_HOOKS-}" = 0 ] ||',
  '  echo "handoff-hooks: not installed in this clone, so the journal is not checked; run: npx handoff-hooks install" >&2',
];

/** In the background, so that asking git costs no time beside our own work. */
const LOOK_FOR_LFS =
  'command -v git-lfs >/dev/null && { [ -d "$handoff_git/lfs/objects" ] || git config lfs.storage >/dev/null; } &';

/** git-lfs replaces no hook file, and a push without its hook would leave the large files behind. */
function runLfs(hook: HookName): string {
  const run = runLine(hook, `git lfs ${hook} "$@"`);
  return `if wait $!; then ${run} || ${onFailure(hook)}; fi # If git-lfs is in use here.`;
}

/** The `.` keeps the last newline, which the shell would drop. */
const SAVE_INPUT = ['handoff_input=$(cat; echo .) && handoff_input=${handoff_input%.}'];
const HAND_INPUT_ON = ['[ -z "$handoff_input" ] || exec <<INPUT', '${handoff_input%?}', 'INPUT'];

/** husky 8 does this in a line of its own, which it writes only into a new file. */
const ACT_AS_HUSKY = '[ "${HUSKY-}" != 0 ] || exit 0; set -e # As husky runs the lines below.';

export function actsAsHusky(text: string): boolean {
  return blockIn(text)?.includes(ACT_AS_HUSKY) ?? false;
}

/** `rest` is what else the file holds. */
export function shimText(shim: Shim, rest = ''): string {
  const { hook, role, kept } = shim;
  const hasInput = HOOKS_WITH_INPUT.includes(hook);
  const standsForLfs = role === 'owner' && LFS_HOOKS.includes(hook) && !/git[ -]lfs/.test(rest);

  const lines = findRuntime(hook);
  if (hasInput) lines.push(...SAVE_INPUT);
  if (kept) lines.push(...runKept(hook, kept));
  if (hook === 'pre-commit' && role !== 'call') lines.push(...MISSING_RUNTIME_HINT);
  if (standsForLfs) lines.push(LOOK_FOR_LFS);
  lines.push(...runRuntime(shim));
  if (standsForLfs) lines.push(runLfs(hook));
  if (hasInput) lines.push(...HAND_INPUT_ON);
  if (shim.isAmongHusky8) lines.push(ACT_AS_HUSKY);
  return marked(lines, `role=${role} (install rewrites these lines; add your own below them)`);
}

/** What takes the place of a shim that has been calling git-lfs, in a file that stays. */
export function lfsCallText(hook: HookName): string {
  const call = `${runLine(hook, `git lfs ${hook} "$@"`)} || ${onFailure(hook)}`;
  const hasInput = HOOKS_WITH_INPUT.includes(hook);
  return (hasInput ? [...SAVE_INPUT, call, ...HAND_INPUT_ON] : [call]).join('\n');
}

export function callsLfs(text: string): boolean {
  return blockIn(text)?.includes('git lfs ') ?? false;
}

export interface FoundShim {
  hook: HookName;
  role: Role;
  /** For a stand-in: what follows the name of the hooks folder in the name of its kept folder. */
  keptSuffix: string | undefined;
  /** For a stand-in: whether its kept folder is one of the work tree. */
  keepsInWorkTree: boolean;
}

/** Version 0.1 wrote no role. Its shims name the kept folder whether or not there is one, and its calls do not. */
function roleIn(block: string): Role {
  const role = ROLES.find((name) => block.includes(` role=${name} `));
  if (role) return role;
  return /^hook=/m.test(block) ? 'owner' : 'call';
}

/** The shim that a file holds, from this version or an earlier one. */
export function shimIn(text: string): FoundShim | undefined {
  const block = blockIn(text);
  if (!block) return undefined;
  const name = /(?:^hook=|handoff-hooks\/hooks\/)([a-z-]+)/m.exec(block)?.[1];
  const hook = HOOKS.find((known) => known === name);
  const keptSuffix = /(\.before-handoff(?:-\d+)?)(?:"|\/\.run-kept)/.exec(block)?.[1];
  const keepsInWorkTree = block.includes('--show-toplevel');
  return hook && { hook, role: roleIn(block), keptSuffix, keepsInWorkTree };
}

/** Whether a script would do nothing without our shim. */
export function isOnlyShim(text: string): boolean {
  return /^(?:#!.*)?\s*$/.test(withoutBlock(text));
}
