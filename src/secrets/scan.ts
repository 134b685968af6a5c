import type { Finding } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { isBatch } from '../core/layout.js';
import { MAX_EVENT_BYTES } from '../core/limits.js';
import { splitLines } from '../core/text.js';

export interface Secret {
  /** The index of the text that holds it. */
  index: number;
  kind: string;
  value: string;
}

/** Each call to secretlint has a fixed cost, and memory grows with the text of one call. */
const CHARACTERS_A_CALL = 2 ** 19;
/** No pattern reaches across this from one text into the next. */
const SEPARATOR = ' \0\n';

/** A line of JSON with its escapes resolved, since `\n` or `\u0067` next to a token hides it from every pattern. */
export function unescapeJson(line: string): string {
  return line.includes('\\') ? line.replace(/\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/g, (escape) => JSON.parse(`"${escape}"`) as string) : line;
}

/** `allowed` holds the false positives: a match that contains one of them, or is part of one, is passed over. */
export async function findSecrets(texts: readonly string[], allowed: readonly string[] = []): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (let first = 0; first < texts.length;) {
    const starts: number[] = [];
    for (let size = 0; size < CHARACTERS_A_CALL && first + starts.length < texts.length;) {
      size += (texts[first + starts.push(size) - 1]?.length ?? 0) + SEPARATOR.length;
    }
    const content = texts.slice(first, first + starts.length).join(SEPARATOR);
    const { findMatches } = await import('./secretlint.js');
    let reportedUpTo = 0;
    for (const { kind, start, end } of (await findMatches(content)).sort((a, b) => a.start - b.start)) {
      const value = content.slice(start, end);
      if (end <= reportedUpTo || allowed.some((text) => value.includes(text) || text.includes(value))) continue;
      secrets.push({ index: first + starts.findLastIndex((offset) => offset <= start), kind, value });
      reportedUpTo = end;
    }
    first += starts.length;
  }
  return secrets;
}

export function describeSecret({ kind }: Secret): string {
  return `a possible secret (${kind}: ****); say where it is kept instead, or list a false positive under hooks.allowSecrets in .handoff/config.json`;
}

/** Secrets in event and history files. No finding holds any part of one. */
export async function secretFindings(files: readonly { path: string; bytes: Buffer }[], allowed?: readonly string[]): Promise<Finding[]> {
  const texts: string[] = [];
  const places: { path: string; line: number }[] = [];
  for (const { path, bytes } of files) {
    const isJson = isBatch(path);
    splitLines(bytes.toString()).forEach((text, index) => {
      // A longer line is refused for its size.
      if (text === '' || text.length > MAX_EVENT_BYTES) return;
      texts.push(isJson ? unescapeJson(text) : text);
      places.push({ path, line: index + 1 });
    });
  }
  return (await findSecrets(texts, allowed)).map((secret) => (
    { rule: 'secret', path: '', line: 0, ...places[secret.index], subject: hashOf(secret.value), message: describeSecret(secret) }
  ));
}

export async function maskSecrets(texts: readonly string[], allowed?: readonly string[]): Promise<string[]> {
  const masked = [...texts];
  for (const { index, value } of await findSecrets(texts, allowed)) masked[index] = masked[index]?.replaceAll(value, '****') ?? '';
  return masked;
}
