import { Refusal } from '../core/errors.js';
import { statOf } from '../repo/files.js';
import { hasBlock, marked, withBlock, withoutBlock } from './blocks.js';
import { ensureFile, readIfFile, type Step } from './steps.js';

/** One character a byte, so that the rest of the file keeps its bytes in any encoding. */
export function rawTextOf(file: string): string {
  return readIfFile(file)?.toString('latin1') ?? '';
}

export function toRawText(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** Keeps a block in a file: where it stands, or else at the end. `block` is either text that has its markers, or lines to put between them. */
export function planBlock(
  topic: string,
  file: string,
  block: string | string[],
  { movesToEnd = false } = {},
): Step[] {
  if (statOf(file)?.isSymbolicLink()) {
    throw new Refusal(
      `${file} is a symbolic link, which is never written through; replace it with a real file`,
    );
  }
  const lines = toRawText(typeof block === 'string' ? block : marked(block));
  const current = rawTextOf(file);
  const text = withBlock(movesToEnd ? withoutBlock(current) : current, lines, 'end');
  return ensureFile(topic, file, Buffer.from(text, 'latin1'));
}

/** A file that held nothing else goes too. */
export function planBlockRemoval(topic: string, file: string): Step[] {
  const text = rawTextOf(file);
  if (!hasBlock(text)) return [];
  const rest = withoutBlock(text);
  return ensureFile(topic, file, rest === '' ? undefined : Buffer.from(rest, 'latin1'));
}
