// Our lines in a file that is someone else's stand between two markers, and nothing outside them is ever changed.
const START = '# >>> handoff-hooks';
const END = '# <<< handoff-hooks';
const BLOCK = /^# >>> handoff-hooks[^]*?^# <<< handoff-hooks[^\r\n]*/m;
/** The interpreter line, and the line with which husky 8 starts the script anew. That of husky 4, without `_/`, never returns. */
const SCRIPT_HEAD = /^(?:#!.*\r?\n?)?(?:(?:\s*#.*\n)*\s*\. .*_\/husky\.sh["']?\r?\n?)?/;

export type Position = 'top' | 'end';

export function marked(lines: readonly string[], heading = ''): string {
  return [`${START} ${heading}`.trimEnd(), ...lines, END].join('\n');
}

export function blockIn(text: string): string | undefined {
  return BLOCK.exec(text)?.[0];
}

/** Empty if there is no block. */
export function afterBlock(text: string): string {
  return text.split(BLOCK)[1] ?? '';
}

export function hasBlock(text: string): boolean {
  return BLOCK.test(text);
}

function headOf(script: string): string {
  return SCRIPT_HEAD.exec(script)?.[0] ?? '';
}

/** `text` with the block replaced where it stands, or else added at `position`, in the file's own line endings. */
export function withBlock(text: string, block: string, position: Position): string {
  const ending = /\r?\n/.exec(text)?.[0] ?? '\n';
  const lines = block.trimEnd().replace(/\r?\n/g, ending);
  if (hasBlock(text)) return text.replace(BLOCK, () => lines);
  const before = position === 'end' ? text : headOf(text);
  // A file without a final newline stays so, which lets removal give the same bytes back.
  const lacksNewline = before !== '' && !before.endsWith('\n');
  if (lacksNewline) return before + ending + lines;
  return before + lines + ending + text.slice(before.length);
}

export function withoutBlock(text: string): string {
  const match = BLOCK.exec(text);
  if (!match) return text;
  const before = text.slice(0, match.index);
  const after = text.slice(match.index + match[0].length);
  if (after === '') return before.replace(/\r?\n$/, '');
  return before + after.replace(/^\r?\n/, '');
}
