import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Refusal } from '../core/errors.js';
import { type GitOptions, runGit } from './git.js';
import { type GitFolders, locate, type Location } from './locate.js';
import { ObjectReader } from './objects.js';

/** Hears what the user should be told while the work goes on. */
export interface Listener {
  note(message: string): void;
  progress(message: string): void;
}

const SILENT: Listener = { note: () => undefined, progress: () => undefined };

/** One work tree, in git or not. */
export class Repository {
  readonly root: string;
  readonly objects: ObjectReader;

  constructor(
    private readonly location: Location,
    readonly listener: Listener,
    private readonly env?: NodeJS.ProcessEnv,
  ) {
    this.root = location.root;
    this.objects = new ObjectReader(location.root);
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
    const { code, stdout, stderr } = await runGit(this.root, args, {
      ...options,
      env: { ...this.env, ...options?.env },
    });
    if (code !== 0) throw new Refusal(`git ${args[0]} failed: ${(stderr || stdout).trim()}`);
    return stdout.replace(/\n$/, '');
  }

  /** For questions to which git's failure means "no". */
  async ask(args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    return this.git(args, options).catch(() => undefined);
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

export async function withRepository<T>(
  cwd: string,
  use: (repo: Repository) => Promise<T>,
  listener: Listener = SILENT,
): Promise<T> {
  const repo = new Repository(await locate(resolve(cwd)), listener);
  try {
    return await use(repo);
  } finally {
    repo.objects.close();
  }
}
