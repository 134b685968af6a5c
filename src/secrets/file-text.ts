// Turns the bytes of any file into the text to scan.

const NEWLINE = 0x0a;
/** Compressed data has hardly any run of printable bytes this long, and none that reads as a secret. */
const MIN_RUN_OF_TEXT = 16;

function isPrintable(byte: number): boolean {
  return (byte >= 0x20 && byte < 0x7f) || byte === NEWLINE || byte === 0x0d || byte === 0x09;
}

/** Blanks out all but the runs of text, and keeps the line breaks. */
function textInBinary(bytes: Buffer): string {
  const kept = Buffer.alloc(bytes.length, ' ');
  let runStart = 0;
  for (let index = 0; index <= bytes.length; index++) {
    const byte = bytes[index] ?? 0;
    if (byte === NEWLINE) kept[index] = NEWLINE;
    if (isPrintable(byte)) continue;
    if (index - runStart >= MIN_RUN_OF_TEXT) bytes.copy(kept, runStart, runStart, index);
    runStart = index + 1;
  }
  return kept.toString('latin1');
}

export function textOfFile(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString('utf16le', 2);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) {
    const wholeCharacters = bytes.subarray(2, bytes.length - (bytes.length % 2));
    return Buffer.from(wholeCharacters).swap16().toString('utf16le');
  }
  const text = bytes.toString();
  return text.includes('\0') ? textInBinary(bytes) : text;
}

/** Gives the line of a position, counted from 1. Positions must be asked for in rising order. */
export function lineCounter(text: string): (position: number) => number {
  let line = 1;
  let counted = 0;
  return (position) => {
    for (; counted < position; counted++) {
      const isLoneReturn = text[counted] === '\r' && text[counted + 1] !== '\n';
      if (text[counted] === '\n' || isLoneReturn) line++;
    }
    return line;
  };
}
