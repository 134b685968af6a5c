// Finds a password that no label announces: `logged in as admin / x`.
import { valuesNear } from './labelled.js';
import type { Match } from './match.js';
import { matchAt, readValue, type Value } from './read-value.js';
import { isPassword } from './values.js';

/** The lookahead passes over a sentence of plain words. */
const ABOUT_A_LOGIN =
  /\b(?:[Ll]og(?:ged|ging|s)? ?(?:in|on)(?:to)?|[Ss]ign(?:ed|ing|s)?[ -]in(?:to)?|[Cc]red(?:ential)?s|[Aa]ccount|[Uu]ser(?:name)?|[Aa]uth(?:enticated?)?)\b(?=[a-z ]{0,70}[^a-z "])/g;
const USER_AND_MARK = /[^\r\n\0"]{0,70}?[ (`][\w.@+-]{2,40}[`*]{0,2}( \/ |[/:](?![ /]))/y;

function passwordOfPair(text: string, index: number): Value | undefined {
  const pair = matchAt(USER_AND_MARK, text, index);
  if (!pair) return undefined;
  const value = readValue(text, index + pair[0].length);
  if (/[ /]/.test(value.text)) return undefined;
  // Paths and `name:tag` are written without blanks, so there the value must show more.
  const isWordAndNumber = /^[a-z]{5,}\d{2,}$/.test(value.text);
  const isSurePair = pair[1] === ' / ' && (isWordAndNumber || /^[A-Z].*\d/.test(value.text));
  return isPassword(value.text, isSurePair ? 'stated' : 'nearby') ? value : undefined;
}

/** `signed in as ops with x`. */
function passwordAfterWith(text: string, index: number): Value | undefined {
  return valuesNear(text, index).find((value) => {
    const before = text.slice(Math.max(value.start - 10, 0), value.start);
    const followsLogin = value.start - index <= 2 && value.text.length >= 20;
    const isOffered = followsLogin || /(?:with|using|and) [`"'*]{0,2}$/.test(before);
    return isOffered && !value.text.includes(' ') && isPassword(value.text, 'nearby');
  });
}

export function loginMatches(text: string): Match[] {
  const matches: Match[] = [];
  for (const found of text.matchAll(ABOUT_A_LOGIN)) {
    const end = found.index + found[0].length;
    const value = passwordOfPair(text, end) ?? passwordAfterWith(text, end);
    if (!value) continue;
    const context = text.slice(found.index, value.start + value.text.length);
    matches.push({ kind: 'password', value: value.text, start: value.start, context });
  }
  return matches;
}
