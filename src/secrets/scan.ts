import { groupBy } from '../core/collections.js';
import type { Finding, Problem } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { splitLines } from '../core/text.js';
import { batchesOf } from './batches.js';
import { lineCounter, textOfFile } from './file-text.js';

export interface Secret {
  /** The index of the text that holds it. */
  index: number;
  kind: string;
  /** The secret itself, without its label. */
  value: string;
}

interface PlacedSecret extends Secret {
  /** Where it starts in its text. */
  start: number;
}

/** A text to scan: a whole file, or one `line` of it. */
interface Part {
  path: string;
  text: string;
  line?: number;
}

/** Each search has a fixed cost, and memory grows with the text of one search. */
const CHARACTERS_A_SEARCH = 2 ** 19;
const ESCAPE = /\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/g;
/** Ends between escapes. Replacing in pieces bounds the memory that a huge line takes. */
const PIECE_OF_JSON = /(?:[^\\]{1,64}|\\u[\dA-Fa-f]{4}|\\[^]){1,999}/g;

/** A line of JSON with its escapes resolved, since `\n` or `\u0067` next to a token hides it from every pattern. */
export function unescapeJson(line: string): string {
  if (!line.includes('\\')) return line;
  return line.replace(PIECE_OF_JSON, (piece) =>
    piece.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string),
  );
}

async function placedSecrets(
  texts: readonly string[],
  allowed: readonly string[],
): Promise<PlacedSecret[]> {
  const secrets: PlacedSecret[] = [];
  if (texts.every((text) => text === '')) return secrets;
  // Setting the patterns up takes a millisecond, which a command with nothing to scan is spared.
  const { search } = await import('./search.js');
  for (const { content, locate } of batchesOf(texts, CHARACTERS_A_SEARCH)) {
    for (const { kind, value, start } of await search(content, allowed)) {
      const place = locate(start);
      secrets.push({ index: place.index, start: place.start, kind, value });
    }
  }
  return secrets;
}

/** `allowed` holds the false positives, as `allowSecrets` lists them. */
export async function findSecrets(
  texts: readonly string[],
  allowed: readonly string[] = [],
): Promise<Secret[]> {
  const secrets = await placedSecrets(texts, allowed);
  return secrets.map(({ index, kind, value }) => ({ index, kind, value }));
}

export function describeSecret({ kind }: Secret): Problem {
  return {
    message: `a possible secret (${kind}: ****)`,
    fix: 'say where it is kept instead, or list a false positive under hooks.allowSecrets in .handoff/config.json',
  };
}

/** A file is scanned whole, since a key block or a table spans lines. Only resolved escapes would upset the count of lines. */
function partsOf({ path, bytes }: { path: string; bytes: Buffer }): Part[] {
  const text = textOfFile(bytes);
  const hasEscapes = text.includes('\\') && /\.jsonl?$/i.test(path);
  if (!hasEscapes) return [{ path, text }];
  const parts: Part[] = [];
  splitLines(text).forEach((line, index) => {
    if (line !== '') parts.push({ path, text: unescapeJson(line), line: index + 1 });
  });
  return parts;
}

/** Secrets in files of any kind, one finding a line. No finding holds any part of one. */
export async function secretFindings(
  files: readonly { path: string; bytes: Buffer }[],
  allowed: readonly string[] = [],
): Promise<Finding[]> {
  const parts: Part[] = [];
  for (const file of files) {
    for (const part of partsOf(file)) parts.push(part);
  }
  const texts = parts.map(({ text }) => text);
  const secretsByPart = groupBy(await placedSecrets(texts, allowed), ({ index }) => index);
  return [...secretsByPart].flatMap(([index, secretsOfPart]) => {
    const part = parts[index] as Part;
    const lineAt = lineCounter(part.text);
    const secretsByLine = groupBy(secretsOfPart, ({ start }) => part.line ?? lineAt(start));
    return [...secretsByLine].map(([line, secrets]) => ({
      rule: 'secret',
      path: part.path,
      line,
      // Without blanks, a key block is the same secret under any line endings.
      subject: hashOf(secrets.map(({ value }) => value.replace(/\s/g, '')).join()),
      ...describeSecret(secrets[0] as Secret),
    }));
  });
}

export async function maskSecrets(
  texts: readonly string[],
  allowed?: readonly string[],
): Promise<string[]> {
  const masked = [...texts];
  const longestFirst = (await findSecrets(texts, allowed)).sort(
    (a, b) => b.value.length - a.value.length,
  );
  for (const { index, value } of longestFirst)
    masked[index] = masked[index]?.replaceAll(value, '****') ?? '';
  return masked;
}
