import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { memoize } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import { startFailure, startGit } from './git.js';

export interface GitObject {
  oid: string;
  /** Undefined past the size limit. */
  bytes: Buffer | undefined;
}

interface Request {
  name: string;
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** Reads objects through one long-lived `git cat-file`, so that a read costs a round trip and not a process. */
export class ObjectReader {
  private child: Promise<ChildProcessWithoutNullStreams> | undefined;
  private failure: Error | undefined;
  private unsent: string[] = [];
  private readonly underWay = new Map<string, Promise<GitObject | undefined>>();
  private requests: Request[] = [];
  private answered = 0;
  private unread: Buffer = Buffer.alloc(0);
  /** The object that is arriving; `left` counts its closing newline too. */
  private arriving: { oid: string; left: number; parts: Buffer[] | undefined } | undefined;

  constructor(
    private readonly cwd: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** `name` is an object id or a revision without a newline. Undefined if there is no such object. */
  read(name: string): Promise<GitObject | undefined> {
    if (this.failure) return Promise.reject(this.failure);
    return memoize(this.underWay, name, () => {
      // Reads that are asked for together go out in one write.
      if (this.unsent.push(name) === 1) process.nextTick(() => void this.send());
      return new Promise((resolve, reject) => void this.requests.push({ name, resolve, reject }));
    });
  }

  close(): void {
    void this.child?.then((child) => child.stdin.end());
  }

  private async send(): Promise<void> {
    const child = await (this.child ??= this.start());
    child.stdin.write(`${this.unsent.splice(0).join('\n')}\n`);
  }

  private async start(): Promise<ChildProcessWithoutNullStreams> {
    // The cache is keyed by object id, so an id must always mean the same bytes.
    const child = await startGit(
      this.cwd,
      ['--no-replace-objects', 'cat-file', '--batch'],
      this.env,
    );
    let stderr = '';
    const fail = (error: Error): void => {
      this.failure ??= error;
      for (const request of this.requests.splice(this.answered)) request.reject(this.failure);
    };
    child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    child.on('error', (error) => fail(startFailure(error)));
    child.on('close', () => fail(new Refusal(`git could not read an object: ${stderr.trim()}`)));
    return child;
  }

  private answer(object: GitObject | undefined): void {
    const request = this.requests[this.answered++];
    this.underWay.delete(request?.name ?? '');
    request?.resolve(object);
    if (this.answered === this.requests.length) [this.requests, this.answered] = [[], 0];
  }

  private receive(chunk: Buffer): void {
    const data = this.unread.length > 0 ? Buffer.concat([this.unread, chunk]) : chunk;
    let at = 0;
    while (at < data.length) {
      if (this.arriving) {
        const { oid, parts } = this.arriving;
        const part = data.subarray(at, at + this.arriving.left);
        at += part.length;
        parts?.push(part);
        if ((this.arriving.left -= part.length) > 0) break;
        this.arriving = undefined;
        this.answer({
          oid,
          bytes: parts && (parts.length === 1 ? part : Buffer.concat(parts)).subarray(0, -1),
        });
      } else {
        const end = data.indexOf(0x0a, at);
        if (end < 0) break;
        const [, oid, size] =
          /^([0-9a-f]+) \w+ (\d+)$/.exec(data.toString('latin1', at, end)) ?? [];
        at = end + 1;
        if (oid)
          this.arriving = {
            oid,
            left: Number(size) + 1,
            parts: Number(size) > MAX_FILE_BYTES ? undefined : [],
          };
        else this.answer(undefined);
      }
    }
    this.unread = data.subarray(at);
  }
}
