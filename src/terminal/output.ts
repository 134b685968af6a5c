import { fstatSync, writeSync } from 'node:fs';
import type Picocolors from 'picocolors';
import { errorCode } from '../core/errors.js';
import { jsonEscape, withoutControls, withProgramName } from '../core/text.js';

type StreamName = 'stdout' | 'stderr';
export type Style = 'bold' | 'dim' | 'red' | 'yellow';
export type Painter = (text: string, style?: Style) => string;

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

export function programName(): string {
  return program;
}

/** One of our own messages, with its advice put as the user can run it. */
export function advice(message: string): string {
  return withProgramName(message, program);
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
export function painterFor(name: StreamName): Painter {
  if (process.env.NO_COLOR || !isTerminal(name)) return withoutControls;
  // Only now, because it sets up Node's stdout as it loads, which takes a twentieth of a command's time.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const colors = (require('picocolors') as typeof Picocolors).createColors(true);
  return (text, style) => (style ? colors[style](withoutControls(text)) : withoutControls(text));
}

function writeLines(name: StreamName, lines: readonly string[]): void {
  if (lines.length > 0) write(name, `${withoutControls(lines.join('\n'))}\n`);
}

/** Our own messages. */
export function print(lines: string | readonly string[]): void {
  writeLines('stdout', [lines].flat().map(advice));
}

/** Lines that quote the journal, whose words must stay as they were written. */
export function printQuoted(lines: readonly string[]): void {
  writeLines('stdout', lines);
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

/** Indented lines quote the journal, and stay as they are. */
export function note(message: string): void {
  const lines = `handoff-hooks: ${message}`.split('\n');
  writeLines(
    'stderr',
    lines.map((line) => (line.startsWith('  ') ? line : advice(line))),
  );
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
