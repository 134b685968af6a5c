import { fstatSync, writeSync } from 'node:fs';
import { errorCode } from '../core/errors.js';
import { jsonEscape, withoutControls } from '../core/text.js';
import type { Listener } from '../repo/repository.js';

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
  return (
    fstatSync(DESCRIPTORS[name]).isCharacterDevice() &&
    process[name].isTTY &&
    process.env.TERM !== 'dumb'
  );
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
export async function painterFor(
  name: StreamName,
): Promise<(text: string, style?: Style) => string> {
  const colors =
    !process.env.NO_COLOR && isTerminal(name)
      ? (await import('picocolors')).default.createColors(true)
      : undefined;
  return (text, style) => (colors && style ? colors[style](forDisplay(text)) : forDisplay(text));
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

function progress(message: string): void {
  const now = Date.now();
  if (now - STARTED < PROGRESS_AFTER_MS || now - progressShownAt < 100 || !isTerminal('stderr'))
    return;
  writeAll(
    'stderr',
    CLEAR_LINE +
      withoutControls(`handoff-hooks: ${message}`).slice(0, (process.stderr.columns || 80) - 1),
  );
  progressShownAt = now;
}

export const terminal: Listener = { note, progress };
