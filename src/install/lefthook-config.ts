// Our `rc` in the team's own lefthook config. Being tracked, it is there in each new or cleaned worktree, which the
// local config of lefthook.ts is not. lefthook passes over an `rc` whose file is missing, as in a clone without us.
import { join } from 'node:path';
import { parseConfigText } from '../core/config-text.js';
import { valueAt } from '../core/json.js';
import type { Repository } from '../repo/repository.js';
import { planBlock, planBlockRemoval, rawTextOf } from './block-files.js';
import { marked, withBlock, withoutBlock } from './blocks.js';
import type { GitSetup } from './git-setup.js';
import {
  mainConfigOf,
  needsLefthookCall,
  RC,
  RC_LINE,
  sourcesOurShim,
  WHY_THE_CALL,
} from './lefthook.js';
import { SettingsFile } from './settings-files.js';
import { type Step, withDetail } from './steps.js';

const YAML = /\.ya?ml$/;
const YAML_LINES = ['# lefthook takes one rc. To set your own, remove this block.', RC_LINE];

/** Undefined for a text that is not YAML, or sets none. */
async function rcOfYaml(path: string, text: string): Promise<unknown> {
  try {
    const config = await parseConfigText(path, Buffer.from(text, 'latin1').toString());
    return valueAt(config, ['rc']);
  } catch {
    return undefined;
  }
}

async function planYaml(repo: Repository, path: string): Promise<Step[]> {
  const file = join(repo.root, path);
  const theirs = withoutBlock(rawTextOf(file));
  // A line at the end does not fit a file that has an `rc` already, or is written in braces.
  const fits = (await rcOfYaml(path, withBlock(theirs, marked(YAML_LINES), 'end'))) === RC;
  return fits ? planBlock(path, file, YAML_LINES) : planBlockRemoval(path, file);
}

async function planJsonOrToml(repo: Repository, path: string): Promise<Step[]> {
  const file = await SettingsFile.open(repo, path);
  if (file.get(['rc']) === undefined) file.set(['rc'], RC);
  return file.steps(repo);
}

/** Each step's topic is the path of its file. */
export async function planLefthookConfig(repo: Repository, setup: GitSetup): Promise<Step[]> {
  const path = mainConfigOf(repo.root);
  if (!path || setup.localOnly || !needsLefthookCall(setup)) return [];
  const steps = await (YAML.test(path) ? planYaml(repo, path) : planJsonOrToml(repo, path));
  return withDetail(WHY_THE_CALL, steps);
}

export async function planLefthookConfigRemoval(repo: Repository): Promise<Step[]> {
  const path = mainConfigOf(repo.root);
  if (!path || !sourcesOurShim(rawTextOf(join(repo.root, path)))) return [];
  if (YAML.test(path)) return planBlockRemoval(path, join(repo.root, path));
  const file = await SettingsFile.open(repo, path);
  if (file.get(['rc']) === RC) file.remove(['rc']);
  return file.steps(repo);
}
