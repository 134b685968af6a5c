import { fstatSync } from 'node:fs';
import { errorCode } from '../core/errors.js';
import { jsonEscape, withoutControls } from '../core/text.js';
import type { Listener } from '../repo/repository.js';

type StreamName = 'stdout' | 'stderr';
export type Style = 'bold' | 'dim' | 'red' | 'yellow';

const opened = new Set<StreamName>();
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
  // Asking the stream would create it, which costs more than most commands' output.
  return fstatSync(name === 'stdout' ? 1 : 2).isCharacterDevice() && process[name].isTTY && process.env.TERM !== 'dumb';
}

export function clearProgress(): void {
  if (progressShownAt > 0) process.stderr.write(CLEAR_LINE);
  progressShownAt = 0;
}

/** Writes text as it is. A reader that has gone away, as `head` does, is no error. */
export function write(name: StreamName, text: string): void {
  clearProgress();
  if (!opened.has(name)) process[name].on('error', (error) => { if (errorCode(error) !== 'EPIPE') process.exitCode = 2; });
  opened.add(name);
  process[name].write(text);
}

/** Returns the function that makes one piece of text safe for the stream and, on a terminal without NO_COLOR, styles it. */
export async function painterFor(name: StreamName): Promise<(text: string, style?: Style) => string> {
  const colors = !process.env.NO_COLOR && isTerminal(name) ? (await import('picocolors')).default.createColors(true) : undefined;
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
  write('stdout', lines.map((line) => `${line.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, jsonEscape)}\n`).join(''));
}

export function printJson(value: unknown): void {
  printJsonLines([JSON.stringify(value)]);
}

export function note(message: string): void {
  writeLines('stderr', [`handoff-hooks: ${message}`]);
}

function progress(message: string): void {
  const now = Date.now();
  if (now - STARTED < PROGRESS_AFTER_MS || now - progressShownAt < 100 || !isTerminal('stderr')) return;
  process.stderr.write(CLEAR_LINE + withoutControls(`handoff-hooks: ${message}`).slice(0, (process.stderr.columns || 80) - 1));
  progressShownAt = now;
}

export const terminal: Listener = { note, progress };
