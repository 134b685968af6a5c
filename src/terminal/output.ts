import { fstatSync, writeSync } from 'node:fs';
import picocolors from 'picocolors';
import { errorCode } from '../core/errors.js';
import { jsonEscape, withoutControls } from '../core/text.js';

type StreamName = 'stdout' | 'stderr';
export type Style = 'bold' | 'dim' | 'red' | 'yellow';

const DESCRIPTORS = { stdout: 1, stderr: 2 };
const STARTED = Date.now();
const PROGRESS_AFTER_MS = 1000;
const CLEAR_LINE = '\r\u001b[K';
let progressShownAt = 0;
let program = 'git handoff';

/** Messages name `git handoff`, which exists only where the hooks are installed. */
export function nameProgram(name: string): void {
  program = name;
}

function forDisplay(text: string): string {
  return withoutControls(text).replaceAll('`git handoff ', `\`${program} `);
}

function isTerminal(name: StreamName): boolean {
  // Asking the stream loads it, so a pipe or a file is ruled out first.
  if (!fstatSync(DESCRIPTORS[name]).isCharacterDevice()) return false;
  return process[name].isTTY === true && process.env.TERM !== 'dumb';
}

/** Writes without Node's streams, whose loading costs more than most commands' output, and so that exiting loses nothing. */
function writeAll(name: StreamName, text: string): void {
  // Only the stream knows how to talk to a Windows console.
  if (isTerminal(name)) return void process[name].write(text);
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(DESCRIPTORS[name], bytes, written);
    } catch (error) {
      // A reader that has gone away, as `head` does, is no error. One that is slow is waited for.
      if (errorCode(error) === 'EPIPE' || errorCode(error) === 'EOF') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

export function clearProgress(): void {
  if (progressShownAt > 0) writeAll('stderr', CLEAR_LINE);
  progressShownAt = 0;
}

/** Writes text as it is. */
export function write(name: StreamName, text: string): void {
  clearProgress();
  writeAll(name, text);
}

/** Returns the function that makes one piece of text safe for the stream and, on a terminal without NO_COLOR, styles it. */
export function painterFor(name: StreamName): (text: string, style?: Style) => string {
  const colors = picocolors.createColors(!process.env.NO_COLOR && isTerminal(name));
  return (text, style) => (style ? colors[style](forDisplay(text)) : forDisplay(text));
}

function writeLines(name: StreamName, lines: readonly string[]): void {
  if (lines.length > 0) write(name, `${forDisplay(lines.join('\n'))}\n`);
}

export function print(lines: string | readonly string[]): void {
  writeLines('stdout', typeof lines === 'string' ? [lines] : lines);
}

/** JSON text, with the controls that JSON allows in strings escaped too. */
export function printJsonLines(lines: readonly string[]): void {
  write(
    'stdout',
    lines
      .map((line) => `${line.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, jsonEscape)}\n`)
      .join(''),
  );
}

export function printJson(value: unknown): void {
  printJsonLines([JSON.stringify(value)]);
}

export function note(message: string): void {
  writeLines('stderr', [`handoff-hooks: ${message}`]);
}

/** Shown only on a terminal, and only once the work has taken a while. */
export function progress(message: string): void {
  const now = Date.now();
  const isDue = now - STARTED >= PROGRESS_AFTER_MS && now - progressShownAt >= 100;
  if (!isDue || !isTerminal('stderr')) return;
  const width = (process.stderr.columns || 80) - 1;
  writeAll('stderr', CLEAR_LINE + withoutControls(`handoff-hooks: ${message}`).slice(0, width));
  progressShownAt = now;
}
