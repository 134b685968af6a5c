import { groupBy } from '../core/collections.js';
import type { Finding, Problem } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { isBatch } from '../core/layout.js';
import { MAX_EVENT_BYTES } from '../core/limits.js';
import { splitLines } from '../core/text.js';
import { extraMatches, hasTokenOrUrl, type Match } from './patterns.js';

export interface Secret {
  /** The index of the text that holds it. */
  index: number;
  kind: string;
  value: string;
}

/** Each call has a fixed cost, and memory grows with the text of one call. */
const CHARACTERS_A_CALL = 2 ** 19;
/** No pattern reaches across this from one text into the next. */
const SEPARATOR = ' \0\n';

/** A line of JSON with its escapes resolved, since `\n` or `\u0067` next to a token hides it from every pattern. */
export function unescapeJson(line: string): string {
  return line.includes('\\')
    ? line.replace(
        /\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/g,
        (escape) => JSON.parse(`"${escape}"`) as string,
      )
    : line;
}

/** Runs `find` over the texts at `indexes`, many to a call. */
async function scanInBulk(
  texts: readonly string[],
  indexes: readonly number[],
  find: (text: string) => Match[] | Promise<Match[]>,
): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (let next = 0; next < indexes.length;) {
    const parts: { index: number; start: number }[] = [];
    for (let start = 0; start < CHARACTERS_A_CALL && next < indexes.length; next++) {
      const index = indexes[next] as number;
      parts.push({ index, start });
      start += (texts[index]?.length ?? 0) + SEPARATOR.length;
    }
    const content = parts.map(({ index }) => texts[index]).join(SEPARATOR);
    for (const { kind, start, end } of await find(content)) {
      secrets.push({
        index: parts.findLast((part) => part.start <= start)?.index ?? 0,
        kind,
        value: content.slice(start, end),
      });
    }
  }
  return secrets;
}

/** `allowed` holds the false positives: a match that contains one of them, or is part of one, is passed over. */
export async function findSecrets(
  texts: readonly string[],
  allowed: readonly string[] = [],
): Promise<Secret[]> {
  const all = [...texts.keys()];
  const found = [
    ...(await scanInBulk(
      texts,
      all.filter((index) => hasTokenOrUrl(texts[index] ?? '')),
      async (text) => (await import('./secretlint.js')).presetMatches(text),
    )),
    ...(await scanInBulk(texts, all, extraMatches)),
  ];
  return found.filter(
    ({ value }) => !allowed.some((text) => value.includes(text) || text.includes(value)),
  );
}

export function describeSecret({ kind }: Secret): Problem {
  return {
    message: `a possible secret (${kind}: ****)`,
    fix: 'say where it is kept instead, or list a false positive under hooks.allowSecrets in .handoff/config.json',
  };
}

/** Secrets in event and history files. No finding holds any part of one. */
export async function secretFindings(
  files: readonly { path: string; bytes: Buffer }[],
  allowed?: readonly string[],
): Promise<Finding[]> {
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
  // Two rules often know one secret, so each line is reported once, for all that it holds.
  return [...groupBy(await findSecrets(texts, allowed), (secret) => secret.index)].map(
    ([index, secrets]) => ({
      rule: 'secret',
      path: '',
      line: 0,
      ...places[index],
      subject: hashOf(secrets.map(({ value }) => value).join()),
      ...describeSecret(secrets[0] as Secret),
    }),
  );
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
