import { join } from 'node:path';
import { HOOKS } from '../core/hook-table.js';
import { EVENTS_FOLDER, HANDOFF_FILE, HISTORY_FILE } from '../core/layout.js';
import { splitLines, textOf } from '../core/text.js';
import { attributeOf } from '../repo/config.js';
import { refuseLinks } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { planBlock, planBlockRemoval, rawTextOf } from './block-files.js';
import { afterBlock, blockIn } from './blocks.js';
import { gitPathOf, type HooksFolder, isBelow, isShared, scriptsFolderOf } from './hooks-folder.js';
import { ATTRIBUTES_EXAMPLE, packageText } from './runtime.js';
import { readIfFile, type Step } from './steps.js';

const TRACKED = '.gitattributes';
const KEEPS_LF = 'text=auto eol=lf';
const LFS_RULE_FOR_JOURNAL = /^(?:\*\*\/)?\*(?:\*|\.jsonl?|\.md)?\s.*\bfilter=lfs\b/m;

export interface DriverPath {
  driver: string;
  /** The pattern that selects the driver. */
  pattern: string;
  /** One path that must get it. */
  sample: string;
}

export const DRIVER_PATHS: readonly DriverPath[] = [
  { driver: 'handoff', pattern: `/${HANDOFF_FILE}`, sample: HANDOFF_FILE },
  {
    driver: 'handoff-events',
    pattern: `/${EVENTS_FOLDER}/**/*.jsonl`,
    sample: `${EVENTS_FOLDER}/2026-01/batch.jsonl`,
  },
  { driver: 'handoff-history', pattern: `/${HISTORY_FILE}`, sample: HISTORY_FILE },
];

/** The lines that keep git-lfs and other filters off the journal, which the hooks must read as it is stored. */
function unfilteredLines(): string[] {
  return packageText(ATTRIBUTES_EXAMPLE)
    .split('\n')
    .filter((line) => line.includes(' -filter'));
}

/** The filter, such as `lfs`, that applies to the journal until the install switches it off there. */
export async function filterOnJournal(repo: Repository): Promise<string | undefined> {
  const values = await Promise.all(
    DRIVER_PATHS.map(({ sample }) => attributeOf(repo, 'filter', sample)),
  );
  return values.find((value) => value !== 'unspecified' && value !== 'unset');
}

function localFile(repo: Repository): string {
  return join(repo.gitFolders.common, 'info', 'attributes');
}

/** `info/attributes` outranks `.gitattributes`, and holds on branches from before the install too. */
export function planLocalAttributes(repo: Repository): Step[] {
  const driverLines = DRIVER_PATHS.map(({ driver, pattern }) => `${pattern} merge=${driver}`);
  const lines = [...unfilteredLines(), ...driverLines];
  return planBlock('the merge attributes in info/attributes', localFile(repo), lines);
}

/** `git lfs track` adds its rule below our lines, where it wins in every clone that lacks the install. */
export function isOverruledByLfs(repo: Repository): boolean {
  return LFS_RULE_FOR_JOURNAL.test(afterBlock(rawTextOf(join(repo.root, TRACKED))));
}

/**
 * With `core.autocrlf`, a clone would get the team's hook files with CRLF, and no shell on Linux reads a shim then.
 * The lines that `current` has stay, as this clone may not have its hooks folder set up.
 */
function lineEndingRules(repo: Repository, folder: HooksFolder, current: string): string[] {
  const rules = splitLines(blockIn(current) ?? '').filter((line) => line.endsWith(KEEPS_LF));
  const scripts = scriptsFolderOf(folder);
  if (isShared(folder) && isBelow(repo.root, scripts)) {
    const pattern = gitPathOf(repo.root, scripts).replace(/[\s\\*?[]/g, '?');
    rules.push(...HOOKS.map((hook) => `/${pattern}/${hook} ${KEEPS_LF}`));
  }
  return [...new Set(rules)];
}

export function planTrackedAttributes(repo: Repository, folder: HooksFolder): Step[] {
  refuseLinks(repo.root, TRACKED);
  const file = join(repo.root, TRACKED);
  const lines = splitLines(packageText(ATTRIBUTES_EXAMPLE).trimEnd());
  const rules = lineEndingRules(repo, folder, textOf(readIfFile(file)));
  const block = lines.toSpliced(-1, 0, ...rules).join('\n');
  const topic = `the merge attributes in ${TRACKED}`;
  return planBlock(topic, file, block, { movesToEnd: isOverruledByLfs(repo) });
}

export function planAttributesRemoval(repo: Repository, localOnly: boolean): Step[] {
  const local = planBlockRemoval('the lines in info/attributes', localFile(repo));
  if (localOnly) return local;
  return [...local, ...planBlockRemoval(`the lines in ${TRACKED}`, join(repo.root, TRACKED))];
}
