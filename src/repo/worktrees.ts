import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readPlainFile, unlessMissing } from './files.js';
import { branchOfRef } from './head.js';
import { worktreeName } from './locate.js';
import { forAnyWorktree, Repository } from './repository.js';

export interface Worktree {
  name: string;
  branch: string | undefined;
  commit: string | undefined;
  /** Undefined if its folder is gone. */
  repo: Repository | undefined;
}

export function linkedGitFolders(repo: Repository): string[] {
  const folder = join(repo.gitFolders.common, 'worktrees');
  return unlessMissing(() => readdirSync(folder))?.map((name) => join(folder, name)) ?? [];
}

/** Every worktree of the repository, the current one included. */
export async function worktreesOf(repo: Repository): Promise<Worktree[]> {
  const { common } = repo.gitFolders;
  const gitFolderOf = new Map(
    linkedGitFolders(repo).map((own) => [
      dirname(resolve(own, readPlainFile(own, 'gitdir')?.toString().trimEnd() ?? '')),
      own,
    ]),
  );
  const records = (await repo.git(['worktree', 'list', '--porcelain']))
    .split('\n\n')
    .filter((record) => record.trim());
  return records.map((record) => {
    const field = (name: string): string | undefined =>
      new RegExp(`^${name} (.*)$`, 'm').exec(record)?.[1];
    const root = resolve(field('worktree') ?? '');
    const own = gitFolderOf.get(root) ?? common;
    const there = existsSync(join(root, '.git'))
      ? new Repository(
          { root, gitFolders: { own, common } },
          { env: forAnyWorktree(repo.env), listener: repo.listener, isInHook: repo.isInHook },
        )
      : undefined;
    const commit = field('HEAD');
    return {
      name: worktreeName({ own, common }),
      branch: branchOfRef(field('branch')),
      commit: commit && /[^0]/.test(commit) ? commit : undefined,
      repo: there,
    };
  });
}
