// The product's lines in a file that is someone else's stand between two markers, and nothing outside them is ever changed.
const START = '# >>> handoff-hooks';
const BLOCK = /^# >>> handoff-hooks[^]*?^# <<< handoff-hooks[^\r\n]*/m;

export function marked(lines: readonly string[]): string {
  return [START, ...lines, '# <<< handoff-hooks'].join('\n');
}

export function hasBlock(text: string): boolean {
  return text.includes(START);
}

/** `text` with the block replaced where it stands, or else added at `position`, in the file's own line endings. */
export function withBlock(text: string, block: string, position: 'top' | 'end'): string {
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = block.trimEnd().replace(/\r?\n/g, ending);
  if (BLOCK.test(text)) return text.replace(BLOCK, () => lines);
  // At the top means after the interpreter line, and after the line with which husky before version 9 restarts the script.
  const head =
    position === 'end'
      ? text
      : (/^(?:#!.*\r?\n?)?(?:\s*\. .*husky\.sh"?\r?\n?)?/.exec(text)?.[0] ?? '');
  // A file without a final newline stays so, which lets removal give the same bytes back.
  return head === '' || head.endsWith('\n')
    ? head + lines + ending + text.slice(head.length)
    : head + ending + lines;
}

export function withoutBlock(text: string): string {
  const match = BLOCK.exec(text);
  if (!match) return text;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  return after === '' ? before.replace(/\r?\n$/, '') : before + after.replace(/^\r?\n/, '');
}
