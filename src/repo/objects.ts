import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { memoize } from '../core/collections.js';
import { GitError } from '../core/errors.js';
import { CatFileParser, type GitObject } from './cat-file-parser.js';
import { startFailure, startGit, traceGit } from './git.js';
import type { Surroundings } from './surroundings.js';

interface Request {
  name: string;
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

// The cache is keyed by object id, so an id must always mean the same bytes.
const COMMAND = ['--no-replace-objects', 'cat-file', '--batch'];

/** Reads objects through one long-lived `git cat-file`, so that a read costs a round trip and not a process. */
export class ObjectReader {
  private child: Promise<ChildProcessWithoutNullStreams> | undefined;
  private startedAt = 0;
  private failure: Error | undefined;
  private readonly unsent: string[] = [];
  private readonly underWay = new Map<string, Promise<GitObject | undefined>>();
  /** In the order in which git will answer. One that is answered goes, and with it the hold on its bytes. */
  private readonly requests = new Map<number, Request>();
  private asked = 0;
  private answered = 0;

  constructor(
    private readonly cwd: string,
    private readonly surroundings: Surroundings,
  ) {}

  /** `name` is an object id or a revision without a newline. Undefined if there is no such object. */
  read(name: string): Promise<GitObject | undefined> {
    if (this.failure) return Promise.reject(this.failure);
    return memoize(this.underWay, name, () => {
      // Reads that are asked for together go out in one write.
      if (this.unsent.length === 0) process.nextTick(() => void this.send());
      this.unsent.push(name);
      return new Promise(
        (resolve, reject) => void this.requests.set(this.asked++, { name, resolve, reject }),
      );
    });
  }

  close(): void {
    if (!this.child) return;
    traceGit(this.surroundings, COMMAND, this.startedAt);
    void this.child.then((child) => child.stdin.end());
  }

  private async send(): Promise<void> {
    this.child ??= this.start();
    const child = await this.child;
    child.stdin.write(`${this.unsent.splice(0).join('\n')}\n`);
  }

  private async start(): Promise<ChildProcessWithoutNullStreams> {
    this.startedAt = Date.now();
    const child = await startGit(this.cwd, COMMAND, this.surroundings.env);
    const parser = new CatFileParser((object) => this.answer(object));
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => parser.receive(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error) => this.fail(startFailure(error)));
    child.on('close', () => {
      this.fail(
        new GitError(`git could not read an object: ${Buffer.concat(stderr).toString().trim()}`),
      );
    });
    return child;
  }

  private answer(object: GitObject | undefined): void {
    const request = this.requests.get(this.answered);
    if (!request) return;
    this.underWay.delete(request.name);
    request.resolve(object);
    this.requests.delete(this.answered++);
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const request of this.requests.values()) request.reject(this.failure);
    this.requests.clear();
  }
}
