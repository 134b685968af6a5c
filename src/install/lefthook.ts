// lefthook takes its hook files back whenever it installs or its config changes. Its per-clone config then calls the fallback.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { planBlock, planBlockRemoval, rawTextOf } from './block-files.js';
import { hasBlock } from './blocks.js';
import { HOOKS } from '../core/hook-table.js';
import { keptFolderOf } from './hook-files.js';
import type { Step } from './steps.js';

const LOCAL_CONFIG = 'lefthook-local.yml';
const TOPIC = `the calls in ${LOCAL_CONFIG}, for when lefthook takes its hooks back`;

function excludeFile(repo: Repository): string {
  return join(repo.gitFolders.common, 'info', 'exclude');
}

function jobFor(hook: string): string[] {
  const run =
    `f="$(git rev-parse --git-common-dir)/handoff-hooks/hooks/fallback"; [ ! -f "$f" ] || sh "$f" ${hook} ${hook === 'pre-commit' ? '' : hook === 'pre-push' ? '{1} {2}' : '{1}'}`.trimEnd();
  return [
    `${hook}:`,
    '  commands:',
    '    handoff-hooks:',
    `      run: '${run}'`,
    ...(hook === 'pre-push' ? ['      use_stdin: true'] : []),
  ];
}

export function planLefthook(repo: Repository, folder: string): Step[] {
  const managed = HOOKS.filter((hook) =>
    [folder, keptFolderOf(folder)].some((place) =>
      rawTextOf(join(place, hook)).includes('LEFTHOOK'),
    ),
  );
  const file = join(repo.root, LOCAL_CONFIG);
  const localConfigs = [repo.root, join(repo.root, '.config')]
    .flatMap((place) => unlessMissing(() => readdirSync(place)) ?? [])
    .filter((name) => /^\.?lefthook-local\./.test(name));
  // lefthook reads one such file, and the user's own is not ours to edit.
  if (managed.length === 0 || (localConfigs.length > 0 && !hasBlock(rawTextOf(file)))) return [];
  return [
    ...planBlock(TOPIC, file, managed.flatMap(jobFor), 'end'),
    ...planBlock(TOPIC, excludeFile(repo), [`/${LOCAL_CONFIG}`], 'end'),
  ];
}

export function planLefthookRemoval(repo: Repository): Step[] {
  return [join(repo.root, LOCAL_CONFIG), excludeFile(repo)].flatMap((file) =>
    planBlockRemoval(`the calls in ${LOCAL_CONFIG}`, file),
  );
}
