// Runs every finder over one text. All their patterns have a bounded reach, so time grows with the text and no faster.
import { isAllowed } from './allowed.js';
import { commandMatches } from './commands.js';
import { cuesIn } from './cues.js';
import { labelledMatches } from './labelled.js';
import { loginMatches } from './logins.js';
import type { Match } from './match.js';
import { privateKeyMatches } from './private-keys.js';
import { tableMatches } from './tables.js';
import { isRealToken, randomWords, tokenMatches, type Word } from './tokens.js';
import { urlMatches } from './urls.js';

function ownMatches(text: string, words: readonly Word[]): Match[] {
  const cues = cuesIn(text);
  return [
    ...words.flatMap(tokenMatches),
    ...privateKeyMatches(text),
    ...urlMatches(text),
    ...labelledMatches(text, cues),
    ...loginMatches(text, cues),
    ...commandMatches(text),
    ...tableMatches(text),
  ];
}

/**
 * Secretlint finds the tokens among the random words, and names the vendor of what was found without it.
 * It sees nothing else, so its rules for URLs and assignments cannot report a placeholder.
 */
async function withPreset(own: readonly Match[], words: readonly Word[]): Promise<Match[]> {
  const { presetMatches } = await import('./secretlint.js');
  const tokens = (await presetMatches(words.map(({ text }) => text)))
    .filter(({ value }) => isRealToken(value))
    .map(({ index, kind, value, start }) => ({
      kind,
      value,
      start: (words[index]?.start ?? 0) + start,
      context: value,
    }));
  const contexts = [...new Set(own.map(({ context }) => context))];
  const named = await presetMatches(contexts);
  const kinds = new Map(named.map(({ index, kind }) => [contexts[index], kind]));
  const renamed = own.map((match) => ({ ...match, kind: kinds.get(match.context) ?? match.kind }));
  return [...tokens, ...renamed];
}

function endOf({ start, value }: Match): number {
  return start + value.length;
}

/** Several finders often know one secret. It counts once, and is allowed if any of their matches is. */
function oneForEachSecret(matches: Match[], allowed: readonly string[]): Match[] {
  const secrets: { widest: Match; isAllowed: boolean }[] = [];
  for (const match of matches.sort((a, b) => a.start - b.start || endOf(b) - endOf(a))) {
    const last = secrets.at(-1);
    if (last && endOf(match) <= endOf(last.widest)) last.isAllowed ||= isAllowed(match, allowed);
    else secrets.push({ widest: match, isAllowed: isAllowed(match, allowed) });
  }
  return secrets.filter((secret) => !secret.isAllowed).map(({ widest }) => widest);
}

/** The secrets of a text, in its order. */
export async function search(text: string, allowed: readonly string[]): Promise<Match[]> {
  const words = randomWords(text);
  const own = ownMatches(text, words);
  if (own.length === 0 && words.length === 0) return [];
  return oneForEachSecret(await withPreset(own, words), allowed);
}
