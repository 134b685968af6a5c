import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readPlainFile, unlessMissing } from './files.js';
import { worktreeName } from './locate.js';
import { branchOfRef } from './refs.js';
import { Repository } from './repository.js';
import { forAnyWorktree } from './surroundings.js';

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

/** The git directories of the other worktrees. */
export function siblingGitFolders(repo: Repository): string[] {
  const { own, common } = repo.gitFolders;
  return [common, ...linkedGitFolders(repo)].filter((folder) => folder !== own);
}

/** The top of the linked worktree that has this git directory. */
function rootOf(gitFolder: string): string {
  const dotGit = readPlainFile(gitFolder, 'gitdir')?.toString().trimEnd() ?? '';
  return dirname(resolve(gitFolder, dotGit));
}

/** The journal's folder in each of the other worktrees, found without starting git. */
export function siblingRoots(repo: Repository): string[] {
  if (!repo.inGit) return [];
  const { own, common } = repo.gitFolders;
  const tops = linkedGitFolders(repo)
    .filter((folder) => folder !== own)
    .map(rootOf);
  if (own !== common && basename(common) === '.git') tops.push(dirname(common));
  return tops.map((top) => resolve(top, repo.prefix)).filter((root) => root !== repo.root);
}

function fieldOf(record: string, name: string): string | undefined {
  return new RegExp(`^${name} (.*)$`, 'm').exec(record)?.[1];
}

/** Every worktree of the repository, the current one included. */
export async function worktreesOf(repo: Repository): Promise<Worktree[]> {
  const { common } = repo.gitFolders;
  const gitFolderByRoot = new Map(linkedGitFolders(repo).map((own) => [rootOf(own), own]));
  const surroundings = { ...repo, env: forAnyWorktree(repo.env) };
  const records = (await repo.git(['worktree', 'list', '--porcelain'])).split('\n\n');
  return records
    .filter((record) => record.trim())
    .map((record) => {
      const top = resolve(fieldOf(record, 'worktree') ?? '');
      const root = resolve(top, repo.prefix);
      const gitFolders = { own: gitFolderByRoot.get(top) ?? common, common };
      const head = fieldOf(record, 'HEAD') ?? '';
      const isThere = existsSync(join(top, '.git')) && existsSync(root);
      const location = { top, root, callerFolder: root, gitFolders };
      return {
        name: worktreeName(gitFolders),
        branch: branchOfRef(fieldOf(record, 'branch')),
        commit: /[^0]/.test(head) ? head : undefined,
        repo: isThere ? new Repository(location, surroundings, repo.objects) : undefined,
      };
    });
}
