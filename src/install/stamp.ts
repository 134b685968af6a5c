// Files that `install` writes for the team to commit end in a line with their own checksum, so that
// a later version can tell whether it may replace them.
import { hashOf } from '../core/hash.js';
import { textOf } from '../core/text.js';

/** `current` and `behind` are as `install` wrote them. `foreign` was never ours. */
export type StampState = 'missing' | 'current' | 'behind' | 'edited' | 'foreign';

const STAMP = /^.*Written by handoff-hooks \(([0-9a-f]{12})\).*$/m;

/** Line endings and trailing blanks, which git and editors change, are no edit. */
function checksumOf(text: string): string {
  return hashOf(text.replace(/[ \t\r]+$/gm, '').trim(), 12);
}

/** `asComment` puts the line into the file's own kind of comment. */
export function stamped(text: string, asComment: (line: string) => string): string {
  const line = `Written by handoff-hooks (${checksumOf(text)}). Its install upgrades this file unless it is edited.`;
  return `${text}\n${asComment(line)}\n`;
}

export function stampStateOf(existing: Buffer | undefined, wanted: string): StampState {
  if (!existing) return 'missing';
  const text = textOf(existing);
  const checksum = STAMP.exec(text)?.[1];
  if (!checksum) return 'foreign';
  if (checksum !== checksumOf(text.replace(STAMP, ''))) return 'edited';
  return checksum === STAMP.exec(wanted)?.[1] ? 'current' : 'behind';
}
