import { isAscii, isUtf8 } from 'node:buffer';
import type { ValidateFunction } from 'ajv';
import type { Finding } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { MAX_EVENT_BYTES } from '../core/limits.js';
import { hasNulBytes, NOT_UTF8, rawLinesOf, splitLines, withoutBom } from '../core/text.js';
import { checkEvent, eventAdvice } from './check-event.js';
import { type Entry, entryOf } from './entry.js';

export interface ParsedBatch {
  entries: Entry[];
  findings: Finding[];
}

const EDIT_AND_VALIDATE = 'edit the line, then run `git handoff validate`';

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

/** The number of the last line if a write stopped in the middle of it. */
export function tornLineOf(lines: readonly string[], endsInNewline: boolean): number | undefined {
  const index = lines.findLastIndex((line) => line.trim() !== '');
  const last = withoutBom(lines[index] ?? '').trim();
  const cutShort = last.startsWith('{') && (!endsInNewline || !last.endsWith('}'));
  return cutShort && jsonValueOf(last) === undefined ? index + 1 : undefined;
}

function syntaxFault(lines: readonly string[], number: number): string {
  if (isConflictMarker(lines[number - 1] ?? ''))
    return 'a merge conflict marker; run `git handoff repair`';
  const torn = lines.length - number < 3 && tornLineOf(lines, lines.at(-1) === '') === number;
  return torn
    ? 'the last line is cut short; run `git handoff repair` to move it aside'
    : `not valid JSON (one event is one object on one line); ${EDIT_AND_VALIDATE}`;
}

/** Reads one batch file. Every fault becomes a finding, and the other lines are still read. */
export function parseBatch(path: string, bytes: Buffer, ownSchema?: ValidateFunction): ParsedBatch {
  if (hasNulBytes(bytes))
    return { entries: [], findings: [{ rule: 'invalid', path, line: 1, message: NOT_UTF8 }] };
  const entries: Entry[] = [];
  const findings: Finding[] = [];
  const advised = new Set<string>();
  const advise = (line: number, message: string): void => {
    if (!advised.has(message)) findings.push({ rule: 'advice', path, line, message });
    advised.add(message);
  };
  const lines = splitLines(bytes.toString());
  const isPlainAscii = isAscii(bytes);
  const rawLines = isPlainAscii || isUtf8(bytes) ? undefined : rawLinesOf(bytes);

  lines.forEach((stored, index) => {
    const [text, line] = [withoutBom(stored), index + 1];
    const reject = (message: string): void =>
      void findings.push({ rule: 'invalid', path, line, message, subject: hashOf(text.trim()) });
    if (text !== stored)
      advise(
        line,
        'a byte order mark, which the Python helper cannot read; run `git handoff repair`',
      );
    if (text.trim() === '') return;
    if (!isPlainAscii && /[\u0085\u2028\u2029]/.test(text))
      advise(
        line,
        'a raw line separator, at which the Python helper would split the event; run `git handoff repair`',
      );
    if (text.length * 3 > MAX_EVENT_BYTES && Buffer.byteLength(text) > MAX_EVENT_BYTES)
      return reject(`the event is past the limit of 1 MiB; ${EDIT_AND_VALIDATE}`);
    const value = jsonValueOf(text);
    if (value === undefined) return reject(syntaxFault(lines, line));
    if (rawLines && !isUtf8(Buffer.from(rawLines[index] ?? '', 'latin1')))
      return reject('not valid UTF-8; save the file as UTF-8');
    const checked = checkEvent(value, ownSchema);
    if ('faults' in checked) return reject(`${checked.faults.join('; ')}; ${EDIT_AND_VALIDATE}`);
    entries.push(entryOf(checked.event, checked.time, path, line));
    for (const message of eventAdvice(checked.event, text)) advise(line, message);
  });
  return { entries, findings };
}
