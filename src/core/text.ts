const LINE_BREAK = /\r\n?|\n/;

/** Splits on LF, CRLF and CR only: U+2028 and U+0085 are ordinary characters here. */
export function splitLines(text: string): string[] {
  return text.split(text.includes('\r') ? LINE_BREAK : '\n');
}

export function withoutBom(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** A file's text; a missing file reads as empty. */
export function textOf(bytes: Buffer | undefined): string {
  return withoutBom(bytes?.toString() ?? '');
}

/** A file's lines with one character a byte, so that `joinRawLines` gives the same bytes back in any encoding. */
export function rawLinesOf(bytes: Buffer | undefined): string[] {
  const lines = splitLines(bytes?.toString('latin1') ?? '');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export const RAW_BOM = '\xef\xbb\xbf';

export function withoutRawBom(raw: string): string {
  return raw.startsWith(RAW_BOM) ? raw.slice(RAW_BOM.length) : raw;
}

export function joinRawLines(lines: readonly string[], lineEnding: string): Buffer {
  return Buffer.from(lines.map((line) => line + lineEnding).join(''), 'latin1');
}

export function rawLineText(raw: string): string {
  return textOf(Buffer.from(raw, 'latin1'));
}

export function lineEndingOf(bytes: Buffer | undefined): string {
  return bytes?.[bytes.indexOf('\n') - 1] === 0x0d ? '\r\n' : '\n';
}

/** The bytes that add `lines` to a file in its own line endings, first ending an unfinished last line. */
export function appendix(existing: Buffer | undefined, lines: readonly string[]): Buffer {
  const ending = lineEndingOf(existing);
  const unfinished = existing !== undefined && existing.length > 0 && existing.at(-1) !== 0x0a;
  return Buffer.from((unfinished ? ending : '') + lines.map((line) => line + ending).join(''));
}

export function withLines(existing: Buffer | undefined, lines: readonly string[]): Buffer {
  return Buffer.concat([existing ?? Buffer.alloc(0), appendix(existing, lines)]);
}

/** For comparing files whatever `core.autocrlf` made of them. */
export function withLf(bytes: Buffer | undefined): string | undefined {
  return bytes?.toString('latin1').replaceAll('\r\n', '\n');
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

export const NOT_UTF8 = { message: 'the file is UTF-16 or binary', fix: 'save it as UTF-8' };

export function hasNulBytes(bytes: Buffer | undefined): boolean {
  return bytes?.subarray(0, 8).some((byte) => byte === 0) ?? false;
}

/** Replaces what could steer a terminal or reorder the text around it. */
export function withoutControls(text: string): string {
  if (isPlainAscii(text)) return text;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** Most text is, and then needs none of the Unicode patterns, which are slow to compile. */
export function isPlainAscii(text: string): boolean {
  return !/[^\n -~]/.test(text);
}

/** By code unit, which no locale changes. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function jsonEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** What a terminal takes for a colour. It gets pasted along with a tool's output. */
// eslint-disable-next-line no-control-regex
const COLOUR_CODE = /\u001b\[[\d;:]*[mK]/g;

/** Emoji and some scripts need a joiner or a variation selector. Elsewhere such characters only hide text. */
function withoutInvisibles(text: string): string {
  return text.replace(/\p{Default_Ignorable_Code_Point}+/gu, (run, at: number) => {
    const followsOtherScript = text.charCodeAt(at - 1) > 0x7f;
    return followsOtherScript && /^(?:\ufe0f\u200d?|\u200c|\u200d)$/.test(run) ? run : '';
  });
}

/** Users' text on one line, with nothing in it that a reader cannot see. */
export function oneLine(text: string): string {
  const visible = isPlainAscii(text) ? text : withoutInvisibles(text.replace(COLOUR_CODE, ''));
  const line = withoutControls(visible.replace(/[\s\u0085]+/g, ' ').trim());
  // Text that is wholly invisible must not vanish without a trace.
  return line === '' && text.trim() !== '' ? '\ufffd' : line;
}

export function shorten(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text
        .slice(0, length - 1)
        .replace(/\p{Cs}$/u, '')
        .trimEnd()}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function listSome(names: readonly string[], most = 3): string {
  return (
    names.slice(0, most).join(', ') +
    (names.length > most ? ` and ${names.length - most} more` : '')
  );
}

/** Our messages name `git handoff`, which exists only where the hooks are installed. Never for users' text. */
export function withProgramName(message: string, program: string): string {
  return message.replaceAll('`git handoff ', `\`${program} `);
}
