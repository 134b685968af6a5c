import { splitLines } from '../core/text.js';

const FENCE_MARKS = /^(?:`{3,}|~{3,})/;

/** Only a line of the same marks, at least as many and with nothing else, closes a fence. */
function closes(fence: string, line: string): boolean {
  return line.startsWith(fence) && FENCE_MARKS.exec(line)?.[0] === line;
}

/** The lines of a Markdown text, less its fenced code blocks. */
export function linesOutsideFences(markdown: string): string[] {
  const outside: string[] = [];
  let fence: string | undefined;
  for (const line of splitLines(markdown)) {
    if (fence) {
      if (closes(fence, line.trim())) fence = undefined;
      continue;
    }
    fence = FENCE_MARKS.exec(line.trim())?.[0];
    if (!fence) outside.push(line);
  }
  return outside;
}
