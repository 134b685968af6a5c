// Disposable files. Each starts with a checksum of the rest, its name and the id of the build,
// so a file that is torn, damaged or from another version reads as missing.
import { mkdirSync, readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import { hashOf } from '../core/hash.js';
import { unlessMissing } from './files.js';

/** A multiple of eight, or V8 would have to copy a code cache before it could read it. */
const CHECKSUM_LENGTH = 32;

function checksumOf(name: string, content: Buffer): string {
  return hashOf([`${BUILD_ID} ${name}\n`, content], CHECKSUM_LENGTH);
}

export function readChecksummed(folder: string, name: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${folder}/${name}`);
    const stored = bytes.toString('latin1', 0, CHECKSUM_LENGTH);
    const content = bytes.subarray(CHECKSUM_LENGTH);
    return stored === checksumOf(name, content) ? content : undefined;
  } catch {
    return undefined;
  }
}

export function writeChecksummed(folder: string, name: string, produce: () => Buffer): void {
  try {
    mkdirSync(folder, { recursive: true });
    // A new file, because the old one may be in use, and overwriting makes some file systems flush.
    unlessMissing(() => unlinkSync(`${folder}/${name}`));
    const content = produce();
    const checksum = Buffer.from(checksumOf(name, content));
    writeFileSync(`${folder}/${name}`, Buffer.concat([checksum, content]), { flag: 'wx' });
  } catch {
    // A read-only or full disk costs the next run time, and nothing else.
  }
}
