import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { type GitOptions, type GitResult, runGit } from './git.js';
import { type GitFolders, locate, type Location } from './locate.js';
import { ObjectReader } from './objects.js';

/** Hears what the user should be told while the work goes on. */
export interface Listener {
  note(message: string): void;
  progress(message: string): void;
}

const SILENT: Listener = { note: () => undefined, progress: () => undefined };

/** What a repository is used under. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  listener: Listener;
  /** Git is waiting for us: we fetch no old files, and wait only briefly for the lock. */
  isInHook: boolean;
}

/** Git exports these to hooks and aliases, and they aim every git call at one worktree. */
const WORKTREE_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
];

/** An environment in which only the folder decides which repository is meant. */
export function forAnyWorktree(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !WORKTREE_VARIABLES.includes(name)),
  );
}

function outputOf(args: readonly string[], { code, stdout, stderr }: GitResult): string {
  if (code !== 0) throw new Refusal(`git ${args[0]} failed: ${(stderr || stdout).trim()}`);
  return stdout.replace(/\n$/, '');
}

/** One work tree, in git or not. */
export class Repository {
  readonly root: string;
  readonly objects: ObjectReader;
  readonly env: NodeJS.ProcessEnv;
  readonly listener: Listener;
  readonly isInHook: boolean;

  constructor(
    private readonly location: Location,
    { env, listener, isInHook }: Surroundings,
  ) {
    this.root = location.root;
    this.objects = new ObjectReader(location.root, env);
    this.env = env;
    this.listener = listener;
    this.isInHook = isInHook;
  }

  get inGit(): boolean {
    return this.location.gitFolders !== undefined;
  }

  get gitFolders(): GitFolders {
    if (!this.location.gitFolders)
      throw new Refusal(`${this.root} is not in a git repository; run \`git init\` first`);
    return this.location.gitFolders;
  }

  /** Git's output, less its last newline. */
  async git(args: readonly string[], options?: GitOptions): Promise<string> {
    return outputOf(args, await this.run(args, options));
  }

  /** For the commands whose exit code 1 means "no" or "none". Any other failure is an error. */
  async ask(args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    const result = await this.run(args, options);
    const isNo = result.code === 1 && !/^(?:error|fatal): /m.test(result.stderr);
    return isNo ? undefined : outputOf(args, result);
  }

  /** For callers that look at a failure themselves. */
  run(args: readonly string[], options?: GitOptions): Promise<GitResult> {
    return runGit(this.root, args, { ...options, env: { ...this.env, ...options?.env } });
  }

  hasState(name: string): boolean {
    return this.inGit && existsSync(join(this.gitFolders.own, name));
  }

  /** The lines of one of the files in which git keeps an operation under way, such as `MERGE_HEAD`. */
  state(name: string): string[] {
    return this.hasState(name)
      ? readFileSync(join(this.gitFolders.own, name), 'utf8')
          .split('\n')
          .filter((line) => /^\w/.test(line))
      : [];
  }
}

/** The folder with its links resolved, so that its parents are the real ones. */
function existingFolder(folder: string): string {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new Refusal(`${folder} is no folder`);
  return realpathSync(folder);
}

export async function withRepository<T>(
  folder: string,
  use: (repo: Repository) => Promise<T>,
  {
    env = forAnyWorktree(process.env),
    listener = SILENT,
    isInHook = false,
  }: Partial<Surroundings> = {},
): Promise<T> {
  const repo = new Repository(await locate(existingFolder(folder), env), {
    env,
    listener,
    isInHook,
  });
  try {
    return await use(repo);
  } finally {
    repo.objects.close();
  }
}
