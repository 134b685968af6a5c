import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Sides } from '../merge/events.js';
import type { Snapshot } from '../core/snapshot.js';
import { withLf } from '../core/text.js';
import { readPlainFile } from './files.js';
import type { Repository } from './repository.js';
import { treeSnapshot } from './tree.js';

const SIDE_OF_STAGE = [undefined, 'base', 'ours', 'theirs'] as const;

/** The object ids of each conflicted path's three sides. */
export async function unmergedFiles(
  repo: Repository,
): Promise<Map<string, Partial<Sides<string>>>> {
  const files = new Map<string, Partial<Sides<string>>>();
  for (const [, oid, stage, path = ''] of (await repo.git(['ls-files', '-uz'])).matchAll(
    /\d+ (\w+) (\d)\t([^\0]+)/g,
  )) {
    files.set(path, { ...files.get(path), [SIDE_OF_STAGE[Number(stage)] ?? 'base']: oid });
  }
  return files;
}

/** The index, less its conflicted paths. It is read through a copy, because git holds the lock on the real one while it merges. */
export async function indexSnapshot(repo: Repository): Promise<Snapshot> {
  const index = resolve(repo.root, repo.env.GIT_INDEX_FILE ?? join(repo.gitFolders.own, 'index'));
  const folder = mkdtempSync(join(repo.gitFolders.own, 'handoff-hooks-index-'));
  const env = { GIT_INDEX_FILE: join(folder, 'index') };
  try {
    if (existsSync(index)) copyFileSync(index, env.GIT_INDEX_FILE);
    const whole = await repo.run(['write-tree'], { env });
    if (whole.code === 0) return treeSnapshot(repo, whole.stdout.trim());
    // If conflicts were not the cause, the second attempt fails with git's message.
    await repo.git(['update-index', '--force-remove', '-z', '--stdin'], {
      env,
      input: [...(await unmergedFiles(repo)).keys()].join('\0'),
    });
    return treeSnapshot(repo, await repo.git(['write-tree'], { env }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Puts exactly these bytes into the index (undefined removes the path), whatever the working copies hold. */
export async function stage(
  repo: Repository,
  files: ReadonlyMap<string, Buffer | undefined>,
): Promise<void> {
  if (files.size === 0) return;
  const args = await Promise.all(
    [...files].map(async ([path, input]) => {
      // Removing the entry first also clears skip-worktree and assume-unchanged, under which git would ignore the file.
      const removal = ['--force-remove', path, '--no-force-remove'];
      if (!input) return removal;
      // Staging the working copy, where that is the same, records its stat data, without which plumbing sees it as modified.
      if (withLf(readPlainFile(repo.root, path)) === withLf(input)) return [...removal, path];
      return [
        '--cacheinfo',
        `100644,${await repo.git(['hash-object', '-w', '--stdin', '--path', path], { input })},${path}`,
      ];
    }),
  );
  await repo.git(['update-index', '--add', ...args.flat()]);
}

/** Stages every new, changed or removed file under `paths` that git does not ignore. */
export async function stageEverythingUnder(
  repo: Repository,
  paths: readonly string[],
): Promise<void> {
  const input = await repo.git([
    'ls-files',
    '-z',
    '--others',
    '--modified',
    '--exclude-standard',
    '--',
    ...paths,
  ]);
  if (input) await repo.git(['update-index', '--add', '--remove', '-z', '--stdin'], { input });
}
