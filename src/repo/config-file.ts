// The config file that all of a repository's worktrees share, for `install`, `doctor` and `uninstall`.
import { join } from 'node:path';
import type { SimpleGit } from 'simple-git';
import { errorMessage, GitError } from '../core/errors.js';
import { recordsOf, traceGit } from './git.js';
import type { Repository } from './repository.js';

export interface GitVersion {
  major: number;
  minor: number;
}

export function isAtLeast({ major, minor }: GitVersion, wanted: GitVersion): boolean {
  return major === wanted.major ? minor >= wanted.minor : major > wanted.major;
}

export class ConfigFile {
  readonly path: string;

  private constructor(
    private readonly repo: Repository,
    private readonly client: SimpleGit,
  ) {
    this.path = join(repo.gitFolders.common, 'config');
  }

  /** simple-git refuses to set a key that runs a program, unless `writableKeys` has it. */
  static async open(repo: Repository, writableKeys: string[]): Promise<ConfigFile> {
    const { simpleGit } = await import('simple-git');
    const client = simpleGit({
      baseDir: repo.root,
      unsafe: { allowUnsafeConfigPaths: true },
      allowConfig: writableKeys,
      completion: { onClose: true, onExit: false },
    });
    return new ConfigFile(repo, client);
  }

  /** Refuses a git that is missing or too old. */
  async supportedGitVersion(): Promise<GitVersion> {
    const need = 'handoff-hooks needs git 2.34 or newer';
    // On Windows simple-git throws when there is no git.
    const version = await this.client.version().catch(() => undefined);
    if (!version?.installed) throw new GitError(`${need}, and none on PATH could be run`);
    if (isAtLeast(version, { major: 2, minor: 34 })) return version;
    throw new GitError(`${need}, and this is ${version.major}.${version.minor}`);
  }

  async values(): Promise<Map<string, string>> {
    const values = new Map<string, string>();
    for (const record of recordsOf(await this.run(['--list', '--null']), '\0')) {
      const [key = '', ...lines] = record.split('\n');
      values.set(key, lines.join('\n'));
    }
    return values;
  }

  /** Runs `git config` on this file. */
  async run(args: readonly string[]): Promise<string> {
    const command = ['config', '--file', this.path, ...args];
    const startedAt = Date.now();
    try {
      return await this.client.raw(command);
    } catch (error) {
      throw new GitError(
        `git config failed, so nothing was changed: ${errorMessage(error).trim()}`,
      );
    } finally {
      traceGit(this.repo, command, startedAt);
    }
  }
}
