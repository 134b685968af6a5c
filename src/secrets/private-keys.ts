// Finds a private key block, also one that is cut short, indented, quoted or encrypted.
import type { Match } from './match.js';
import { looksRandom } from './randomness.js';
import { matchAt } from './read-value.js';

const BEGIN = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Blanks, quote marks, escaped line breaks and headers such as `Proc-Type: 4,ENCRYPTED`. */
const UP_TO_BODY = /(?:[\s>"'`]|\\[nr]|[A-Z][\w-]{1,20}: [^\r\n]{1,80}[\r\n]){0,99}/y;
const BODY =
  /[A-Za-z\d+/]{20}[A-Za-z\d+/=]{0,9999}(?:(?:[\s>]|\\[nr]){1,40}[A-Za-z\d+/=]{20,99}){0,200}/y;
const END = /[A-Za-z\d+/=\s>\\]{0,99}-----END [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;

export function privateKeyMatches(text: string): Match[] {
  const matches: Match[] = [];
  for (const { 0: begin, index } of text.matchAll(BEGIN)) {
    const afterBegin = index + begin.length;
    const bodyStart = afterBegin + (matchAt(UP_TO_BODY, text, afterBegin)?.[0].length ?? 0);
    const body = matchAt(BODY, text, bodyStart)?.[0];
    if (body === undefined || !looksRandom(body)) continue;
    const end = matchAt(END, text, bodyStart + body.length)?.[0] ?? '';
    // The markers are part of the value, so that a finding names the line where the block begins.
    const value = text.slice(index, bodyStart + body.length + end.length);
    matches.push({ kind: 'private key', value, start: index, context: value });
  }
  return matches;
}
