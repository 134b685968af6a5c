import { isAscii, isUtf8 } from 'node:buffer';
import type { ValidateFunction } from 'ajv';
import type { Finding, Problem } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { lfsOidOf } from '../core/lfs-pointer.js';
import { MAX_EVENT_BYTES } from '../core/limits.js';
import { hasNulBytes, NOT_UTF8, rawLinesOf, splitLines, withoutBom } from '../core/text.js';
import { checkEvent, eventAdvice } from './check-event.js';
import { type Entry, entryOf } from './entry.js';

export interface ParsedBatch {
  entries: Entry[];
  findings: Finding[];
}

const EDIT_AND_VALIDATE = 'edit the line, then run `git handoff validate`';

const REPAIR = 'run `git handoff repair`';
export const BYTE_ORDER_MARK = {
  message: 'a byte order mark, which the Python helper cannot read',
  fix: REPAIR,
};
const LINE_SEPARATOR = {
  message: 'a raw line separator, at which the Python helper would split the event',
  fix: REPAIR,
};

export function isConflictMarker(line: string): boolean {
  return /^(?:<{7}|={7}|>{7}|\|{7})/.test(line);
}

/** A line's JSON value, or undefined. The parser's own message is dropped because it quotes the line, secrets included. */
export function jsonValueOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

const LFS_POINTER: Problem = {
  message: 'a git-lfs pointer has been committed in place of the events',
  fix: 'replace the file with what `git lfs smudge` makes of it, and run `git handoff doctor --fix`',
};

/** Python writes and reads these where JSON has no number. Strings are matched so as to be left alone. */
const PYTHON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(NaN|-?Infinity)/g;

/** The value of an event's line, or undefined. */
export function eventValueOf(line: string): unknown {
  const value = jsonValueOf(line);
  if (value !== undefined || !/NaN|Infinity/.test(line)) return value;
  return jsonValueOf(line.replace(PYTHON_NUMBER, (match, number) => (number ? 'null' : match)));
}

/** The number of the last line if a write stopped in the middle of it. */
export function tornLineOf(lines: readonly string[], endsInNewline: boolean): number | undefined {
  const index = lines.findLastIndex((line) => line.trim() !== '');
  const last = withoutBom(lines[index] ?? '').trim();
  const cutShort = last.startsWith('{') && (!endsInNewline || !last.endsWith('}'));
  return cutShort && eventValueOf(last) === undefined ? index + 1 : undefined;
}

function syntaxProblem(lines: readonly string[], line: number): Problem {
  if (isConflictMarker(lines[line - 1] ?? ''))
    return { message: 'a merge conflict marker', fix: REPAIR };
  const isNearTheEnd = lines.length - line < 3;
  if (isNearTheEnd && tornLineOf(lines, lines.at(-1) === '') === line) {
    return { message: 'the last line is cut short', fix: `${REPAIR} to move it aside` };
  }
  return {
    message: 'not valid JSON (one event is one object on one line)',
    fix: EDIT_AND_VALIDATE,
  };
}

function isTooLong(text: string): boolean {
  // A character takes at most three bytes, so most lines need no counting.
  return text.length * 3 > MAX_EVENT_BYTES && Buffer.byteLength(text) > MAX_EVENT_BYTES;
}

/** The numbers of the lines that are not valid UTF-8. */
function misencodedLines(bytes: Buffer): number[] {
  if (isUtf8(bytes)) return [];
  return rawLinesOf(bytes).flatMap((raw, index) =>
    isUtf8(Buffer.from(raw, 'latin1')) ? [] : [index + 1],
  );
}

/** Reads one batch file. Every fault becomes a finding, and the other lines are still read. */
export function parseBatch(path: string, bytes: Buffer, ownSchema?: ValidateFunction): ParsedBatch {
  if (hasNulBytes(bytes))
    return { entries: [], findings: [{ rule: 'invalid', path, line: 1, ...NOT_UTF8 }] };
  if (lfsOidOf(bytes))
    return { entries: [], findings: [{ rule: 'invalid', path, line: 1, ...LFS_POINTER }] };
  const entries: Entry[] = [];
  const findings: Finding[] = [];
  const advised = new Set<Problem>();
  const lines = splitLines(bytes.toString());
  const isAllAscii = isAscii(bytes);
  const misencoded = isAllAscii ? undefined : new Set(misencodedLines(bytes));

  /** Each piece of advice is given once for a file. */
  function advise(line: number, advice: Problem): void {
    if (!advised.has(advice)) findings.push({ rule: 'advice', path, line, ...advice });
    advised.add(advice);
  }

  /** Adds the line's entry, or returns why there is none. */
  function readLine(text: string, line: number): Problem | undefined {
    if (isTooLong(text))
      return { message: 'the event is past the limit of 1 MiB', fix: EDIT_AND_VALIDATE };
    const value = eventValueOf(text);
    if (value === undefined) return syntaxProblem(lines, line);
    if (misencoded?.has(line)) return { message: 'not valid UTF-8', fix: 'save the file as UTF-8' };
    const checked = checkEvent(value, ownSchema);
    if ('faults' in checked) return { message: checked.faults.join('; '), fix: EDIT_AND_VALIDATE };
    entries.push(entryOf(checked.event, checked.time, path, line));
    for (const advice of eventAdvice(checked.event, text)) advise(line, advice);
    return undefined;
  }

  lines.forEach((stored, index) => {
    const line = index + 1;
    const text = withoutBom(stored);
    if (text !== stored) advise(line, BYTE_ORDER_MARK);
    if (text.trim() === '') return;
    if (!isAllAscii && /[\u0085\u2028\u2029]/.test(text)) advise(line, LINE_SEPARATOR);
    const problem = readLine(text, line);
    if (problem)
      findings.push({ rule: 'invalid', path, line, ...problem, subject: hashOf(text.trim()) });
  });
  return { entries, findings };
}
