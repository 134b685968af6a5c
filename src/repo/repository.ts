import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { GitError, Refusal, UsageError } from '../core/errors.js';
import { type GitOptions, type GitResult, runGit } from './git.js';
import { type GitFolders, locate, type Location } from './locate.js';
import { ObjectReader } from './objects.js';
import { isSwitchedOn, type Listener, type Surroundings, withDefaults } from './surroundings.js';

function outputOf(args: readonly string[], { code, stdout, stderr }: GitResult): string {
  const command = args[0] === '-c' ? args[2] : args[0];
  if (code !== 0) throw new GitError(`git ${command} failed: ${(stderr || stdout).trim()}`);
  return stdout.replace(/\n$/, '');
}

/** One work tree, in git or not, and the surroundings in which it is used. */
export class Repository implements Surroundings {
  /** The folder that holds `.handoff/`. Every path in the program is relative to it. */
  readonly root: string;
  /** The way from the top of the work tree to `root`, such as `packages/api/`. Usually empty. */
  readonly prefix: string;
  readonly callerFolder: string;
  /** @internal */
  readonly objects: ObjectReader;
  readonly env: Surroundings['env'];
  readonly now: () => Date;
  readonly listener: Listener;
  readonly isInHook: boolean;
  readonly isReadOnly: boolean;

  /** @internal */
  constructor(
    private readonly location: Location,
    surroundings: Surroundings,
    objects = new ObjectReader(location.top, surroundings),
  ) {
    const way = location.root === location.top ? '' : relative(location.top, location.root);
    this.root = location.root;
    this.prefix = way && `${way.replaceAll(sep, '/')}/`;
    this.callerFolder = location.callerFolder;
    this.objects = objects;
    this.env = surroundings.env;
    this.now = surroundings.now;
    this.listener = surroundings.listener;
    this.isInHook = surroundings.isInHook;
    this.isReadOnly = isSwitchedOn(surroundings.env.HANDOFF_READONLY);
  }

  get inGit(): boolean {
    return this.location.gitFolders !== undefined;
  }

  get gitFolders(): GitFolders {
    this.refuseOutsideGit();
    return this.location.gitFolders as GitFolders;
  }

  /** The same work tree with the journal at its top, which is the one that the hooks and drivers serve. */
  atTop(): Repository {
    return new Repository({ ...this.location, root: this.location.top }, this, this.objects);
  }

  /** One of the paths that git gives from the top of the work tree, as seen from `root`. */
  fromTop(path: string): string {
    return this.prefix ? posix.relative(this.prefix, path) : path;
  }

  refuseOutsideGit(): void {
    if (!this.inGit)
      throw new Refusal(`${this.root} is not in a git repository; run \`git init\` first`);
  }

  refuseIfReadOnly(): void {
    if (!this.isReadOnly) return;
    throw new Refusal(
      'HANDOFF_READONLY is set, so nothing was written; unset it to write',
      'read-only',
    );
  }

  // The next three are for this folder of the source alone, which the linter enforces.

  /** @internal Git's output, less its last newline. */
  async git(args: readonly string[], options?: GitOptions): Promise<string> {
    const result = await this.tryGit(args, options);
    const warnings =
      options?.passOn && result.code === 0 ? result.stderr.match(options.passOn) : [];
    for (const warning of warnings ?? []) this.listener.note(`git: ${warning}`);
    return outputOf(args, result);
  }

  /** @internal For the commands whose exit code 1 means "no" or "none". Any other failure is an error. */
  async askGit(args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    const result = await this.tryGit(args, options);
    const isNo = result.code === 1 && !/^(?:error|fatal): /m.test(result.stderr);
    return isNo ? undefined : outputOf(args, result);
  }

  /** @internal For callers that look at a failure themselves. */
  tryGit(args: readonly string[], options?: GitOptions): Promise<GitResult> {
    // With only GIT_DIR set, as under an alias in a linked worktree, git would take `root` for the top.
    const place = this.prefix
      ? { GIT_DIR: this.gitFolders.own, GIT_WORK_TREE: this.location.top }
      : {};
    return runGit(this.root, args, this, { ...options, env: { ...place, ...options?.env } });
  }

  hasState(name: string): boolean {
    return this.inGit && existsSync(join(this.gitFolders.own, name));
  }

  /** The lines of one of the files in which git keeps an operation under way, such as `MERGE_HEAD`. */
  state(name: string): string[] {
    if (!this.hasState(name)) return [];
    const lines = readFileSync(join(this.gitFolders.own, name), 'utf8').split('\n');
    return lines.filter((line) => /^\w/.test(line));
  }
}

/** The folder with its links resolved, so that its parents are the real ones. */
function existingFolder(folder: string): string {
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  if (!isFolder) throw new UsageError(`${folder} is no folder`);
  return realpathSync.native(folder);
}

/** Opens the repository around `folder` for one operation. */
export async function withRepository<T>(
  folder: string,
  use: (repo: Repository) => Promise<T>,
  given: Partial<Surroundings> = {},
): Promise<T> {
  const surroundings = withDefaults(given);
  const repo = new Repository(await locate(existingFolder(folder), surroundings), surroundings);
  try {
    return await use(repo);
  } finally {
    repo.objects.close();
  }
}
