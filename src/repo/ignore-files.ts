// Starting git would add a fifth to the time of `add`, so a glance at the ignore files tells whether to ask it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './repository.js';

/** The user's own file is where git looks by default, or has one of the two names that people give it. */
function ignoreFilesOf({ root, prefix, gitFolders, env }: Repository): string[] {
  const home = env.HOME ?? env.USERPROFILE ?? root;
  const depth = prefix.split('/').length;
  const folders = Array.from({ length: depth }, (_, up) => join(root, '../'.repeat(up)));
  return [
    ...folders.map((folder) => join(folder, '.gitignore')),
    join(gitFolders.common, 'info/exclude'),
    join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git/ignore'),
    join(home, '.gitignore'),
    join(home, '.gitignore_global'),
  ];
}

/** Whether `path` has all the plain text of a rule with a wildcard. */
function mayMatch(rule: string, path: string): boolean {
  const parts = rule.trim().split(/\[.*?\]|[*?/\\]/);
  return rule.includes('*') && parts.every((part) => path.includes(part));
}

/** Git passes over one that is missing or cannot be read, too. */
function rulesIn(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').toLowerCase().split('\n');
  } catch {
    return [];
  }
}

export function mayBeIgnoredByName(repo: Repository, path: string): boolean {
  if (!repo.inGit) return false;
  const rules = ignoreFilesOf(repo).flatMap(rulesIn);
  return rules.some((rule) => mayMatch(rule, (repo.prefix + path).toLowerCase()));
}
