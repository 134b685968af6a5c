import { Refusal } from '../core/errors.js';
import { statOf } from '../repo/files.js';
import { hasBlock, marked, withBlock, withoutBlock } from './blocks.js';
import { ensureFile, readIfFile, type Step } from './steps.js';

/** One character a byte, so that the rest of the file keeps its bytes in any encoding. */
export function rawTextOf(file: string): string {
  return readIfFile(file)?.toString('latin1') ?? '';
}

/** `block` is either text that has its markers, or lines to put between them. */
export function planBlock(
  topic: string,
  file: string,
  block: string | string[],
  position: 'top' | 'end',
  mode?: number,
): Step[] {
  if (statOf(file)?.isSymbolicLink())
    throw new Refusal(
      `${file} is a symbolic link, which is never written through; replace it with a real file`,
    );
  const text = Buffer.from(typeof block === 'string' ? block : marked(block)).toString('latin1');
  return ensureFile(
    topic,
    file,
    Buffer.from(withBlock(rawTextOf(file), text, position), 'latin1'),
    mode,
  );
}

/** A file that held nothing else goes too. */
export function planBlockRemoval(topic: string, file: string): Step[] {
  const text = rawTextOf(file);
  const rest = withoutBlock(text);
  return hasBlock(text)
    ? ensureFile(topic, file, rest === '' ? undefined : Buffer.from(rest, 'latin1'))
    : [];
}
