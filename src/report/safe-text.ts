// Makes a writer's text fit for the page: no secret, nothing invisible, and not too long.
import { isPlainAscii, oneLine, shorten, splitLines } from '../core/text.js';
import { LONGEST } from './limits.js';

/** Where one string of an event's line ends and the next begins. */
const BETWEEN_FIELDS = /"\]?\s*[,:]\s*\[?"/;
const SHORTEST_PIECE = 8;

/** Like `oneLine`, but it keeps the line breaks and the indentation. */
function visibleLines(text: string): string {
  if (isPlainAscii(text)) return text.trim();
  const lines = splitLines(text).map((line) => (/^[ \t]*/.exec(line)?.[0] ?? '') + oneLine(line));
  return lines.join('\n').trim();
}

/** The text as the page would show it, if that differs. Dropping an invisible character can put a secret together. */
export function alteredForms(text: string): string[] {
  return isPlainAscii(text) ? [] : [visibleLines(text)];
}

/** A key block that was found in an event's line may run over several of its fields. */
function withPieces(secret: string): string[] {
  const pieces = secret.split(BETWEEN_FIELDS).filter(({ length }) => length >= SHORTEST_PIECE);
  return [secret, ...pieces];
}

export class SafeText {
  private readonly secrets: string[];

  constructor(secrets: readonly string[]) {
    // The longest first, since one secret may hold another.
    this.secrets = [...new Set(secrets.flatMap(withPieces))].sort((a, b) => b.length - a.length);
  }

  /** A summary, or any other text of one line. */
  line(text: string, length = LONGEST.summary): string {
    return this.prepare(text, oneLine, length);
  }

  /** A branch, an agent, a type, a label or a reference. */
  name(text: string): string {
    return this.line(text, LONGEST.name);
  }

  lines(text: string, length: number): string {
    return this.prepare(text, visibleLines, length);
  }

  /** Shortening comes last, because the first half of a secret would no longer be recognised. */
  private prepare(text: string, tidy: (text: string) => string, length: number): string {
    return shorten(this.mask(tidy(this.mask(text))), length);
  }

  private mask(text: string): string {
    return this.secrets.reduce((masked, secret) => masked.replaceAll(secret, '****'), text);
  }
}
