// Disposable files. The first line holds a checksum of the rest and the id of the build, so a file
// that is torn, damaged or from another version reads as missing.
import { mkdirSync, readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import { hashOf } from '../core/hash.js';
import { unlessMissing } from './files.js';

function headerOf(name: string, content: Buffer): string {
  return `${BUILD_ID} ${name} ${hashOf(content)}\n`;
}

export function readChecksummed(folder: string, name: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${folder}/${name}`);
    const headerLength = bytes.indexOf(0x0a) + 1;
    const content = bytes.subarray(headerLength);
    return bytes.toString('latin1', 0, headerLength) === headerOf(name, content)
      ? content
      : undefined;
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
    const header = Buffer.from(headerOf(name, content));
    writeFileSync(`${folder}/${name}`, Buffer.concat([header, content]), { flag: 'wx' });
  } catch {
    // A read-only or full disk costs the next run time, and nothing else.
  }
}
