import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execaSync } from 'execa';

const [, major, minor] = /(\d+)\.(\d+)/.exec(execaSync('git', ['--version']).stdout);
export const gitIsAtLeast = (wanted) => Number(major) > 2 || Number(minor) >= wanted;
export const GIT_RUNS_CONFIG_HOOKS = gitIsAtLeast(54);

export const CAN_MOUNT = !execaSync('unshare', ['--mount', 'true'], { reject: false }).failed;

/** A PATH with what a GUI would have: git and the base tools, and no Node. `links` adds or replaces programs. */
export function barePath(home, links = {}) {
  const folder = home.path(`path-${Object.keys(links).join('-')}`);
  mkdirSync(folder);
  const programs = Object.fromEntries(
    ['git', 'sh', 'cat', 'ln', 'grep', 'sed', 'basename', 'dirname', 'uname'].map((name) => [
      name,
      home.sh(`command -v ${name}`).trim(),
    ]),
  );
  for (const [name, target] of Object.entries({ ...programs, ...links }))
    symlinkSync(target, join(folder, name));
  return folder;
}

/** Every file of a checkout that an install could touch, to compare before and after. */
export function setupOf(repo) {
  const files = readdirSync(repo.folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => [
      relative(repo.folder, join(entry.parentPath ?? entry.path, entry.name)),
      entry,
    ])
    .filter(
      ([path]) =>
        !/^\.git\/(?:objects|logs|refs|index|[A-Z_]+$|handoff-hooks-cache|handoff-hooks\/dist\/code-cache)/.test(
          path,
        ),
    );
  return Object.fromEntries(
    files.map(([path, entry]) => [
      path,
      entry.isSymbolicLink()
        ? readlinkSync(repo.path(path))
        : readFileSync(repo.path(path), 'latin1'),
    ]),
  );
}

/** The whole job, from a commit to a merge. */
export function assertMainJob(sandbox, repo) {
  sandbox.diverged(repo);
  repo.git('merge', 'feature');
  repo.assertSettled('HEAD~2..');
}
