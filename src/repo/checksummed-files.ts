// Disposable files. The first line seals the rest, so one that is torn, damaged or from another build reads as missing.
import { existsSync, mkdirSync, readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import { hashOf } from '../core/hash.js';
import { isReadOnly } from './read-only.js';

function sealOf(name: string, content: Buffer): string {
  return `${BUILD_ID} ${name} ${hashOf(content)}\n`;
}

export function readChecksummed(folder: string, name: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${folder}/${name}`);
    const content = bytes.subarray(bytes.indexOf(0x0a) + 1);
    return bytes.toString('latin1', 0, bytes.length - content.length) === sealOf(name, content)
      ? content
      : undefined;
  } catch {
    return undefined;
  }
}

export function writeChecksummed(folder: string, name: string, produce: () => Buffer): void {
  if (isReadOnly()) return;
  try {
    mkdirSync(folder, { recursive: true });
    // A new file, because the old one may be in use, and overwriting makes some file systems flush.
    if (existsSync(`${folder}/${name}`)) unlinkSync(`${folder}/${name}`);
    const content = produce();
    writeFileSync(
      `${folder}/${name}`,
      Buffer.concat([Buffer.from(sealOf(name, content)), content]),
      { flag: 'wx' },
    );
  } catch {
    // A read-only or full disk costs the next run time, and nothing else.
  }
}
