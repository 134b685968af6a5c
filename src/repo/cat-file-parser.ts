import { MAX_FILE_BYTES } from '../core/limits.js';

export interface GitObject {
  oid: string;
  /** Undefined past the size limit. */
  bytes: Buffer | undefined;
}

interface Arriving {
  oid: string;
  /** The bytes still to come, the closing newline included. */
  left: number;
  /** Undefined past the size limit, where the bytes are dropped as they come. */
  parts: Buffer[] | undefined;
}

/** Cuts the output of `git cat-file --batch` into answers: `<oid> <type> <size>\n<bytes>\n` or `<name> missing\n`. */
export class CatFileParser {
  private unfinishedHeader: Buffer = Buffer.alloc(0);
  private arriving: Arriving | undefined;

  constructor(private readonly onAnswer: (object: GitObject | undefined) => void) {}

  receive(chunk: Buffer): void {
    const data =
      this.unfinishedHeader.length > 0 ? Buffer.concat([this.unfinishedHeader, chunk]) : chunk;
    let at = 0;
    while (at < data.length) {
      if (this.arriving) {
        const part = data.subarray(at, at + this.arriving.left);
        at += part.length;
        this.takePart(this.arriving, part);
      } else {
        const end = data.indexOf(0x0a, at);
        if (end < 0) break;
        this.takeHeader(data.toString('latin1', at, end));
        at = end + 1;
      }
    }
    this.unfinishedHeader = data.subarray(at);
  }

  private takeHeader(header: string): void {
    const [, oid, digits] = /^([0-9a-f]+) \w+ (\d+)$/.exec(header) ?? [];
    const size = Number(digits);
    if (oid) this.arriving = { oid, left: size + 1, parts: size > MAX_FILE_BYTES ? undefined : [] };
    else this.onAnswer(undefined);
  }

  private takePart(arriving: Arriving, part: Buffer): void {
    const { oid, parts } = arriving;
    parts?.push(part);
    arriving.left -= part.length;
    if (arriving.left > 0) return;
    this.arriving = undefined;
    const whole = parts?.length === 1 ? part : parts && Buffer.concat(parts);
    this.onAnswer({ oid, bytes: whole?.subarray(0, -1) });
  }
}
