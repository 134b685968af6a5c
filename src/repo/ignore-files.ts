// Starting git would add a fifth to the time of `add`, so a glance at the ignore files tells whether to ask it.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Repository } from './repository.js';

/** The value in `excludesFile = ~/.gitignore`. */
const EXCLUDES_FILE = /(?<=excludesfile ?= ?"?)[^\s"][^"\r\n]*/gi;

/** Git passes over a file that is missing or cannot be read, too. */
function textIn(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function ignoreFilesOf({ root, prefix, gitFolders, env }: Repository): string[] {
  const home = env.HOME ?? env.USERPROFILE ?? root;
  const userFolder = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git');
  const configs = [
    env.GIT_CONFIG_GLOBAL ?? join(home, '.gitconfig'),
    join(userFolder, 'config'),
    join(gitFolders.common, 'config'),
  ];
  const named = configs.flatMap((file) => textIn(file).match(EXCLUDES_FILE) ?? []);
  const depth = prefix.split('/').length;
  const folders = Array.from({ length: depth }, (_, up) => join(root, '../'.repeat(up)));
  return [
    ...folders.map((folder) => join(folder, '.gitignore')),
    ...named.map((file) => resolve(root, file.replace(/^~/, home))),
    join(gitFolders.common, 'info/exclude'),
    join(userFolder, 'ignore'),
    // The usual names, in case an included config is what names one.
    join(home, '.gitignore'),
    join(home, '.gitignore_global'),
  ];
}

/** Whether `path` has all the plain text of a rule with a wildcard, or lies in a folder that a rule such as `events/` names. */
function mayMatch(rule: string, path: string): boolean {
  if (/^events\/?$/.test(rule.trim())) return true;
  const parts = rule.trim().split(/\[.*?\]|[*?/\\]/);
  return rule.includes('*') && parts.every((part) => path.includes(part));
}

export function mayBeIgnoredByName(repo: Repository, path: string): boolean {
  if (!repo.inGit) return false;
  const rules = ignoreFilesOf(repo).flatMap((file) => textIn(file).toLowerCase().split('\n'));
  const fromTop = (repo.prefix + path).toLowerCase();
  return rules.some((rule) => mayMatch(rule, fromTop));
}
