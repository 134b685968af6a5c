// Finds a password that no label announces: `logged in as admin / x`.
import { valuesNear } from './labelled.js';
import type { Match } from './match.js';
import { matchAt, readValue, type Value } from './read-value.js';
import { isGenerated, isPassword } from './values.js';

/** A new word needs its beginning in `cues.ts`. */
const LOGIN_WORD =
  /(?:log(?:ged|ging|s)? ?(?:in|on)(?:to)?|sign(?:ed|ing|s)?[ -]in(?:to)?|cred(?:ential)?s|account|user(?:name)?|auth(?:enticated?)?)\b/iy;
const USER_AND_MARK = /[^\r\n\0"]{0,70}?[ (`][\w.@+-]{2,40}[`*]{0,2}( \/ |[/:](?![ /]))/y;
const ADMIN_AND_MARK = /(?<![\w/.:@-])(?:admin|root)(?: \/ | \| |:(?! ))/y;
const USER_AS_ARGUMENT = /(?: ?= ?\w{0,20})?\(["'][\w.@+-]{2,60}["'], ?(?=["'])/y;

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

/** `auth=("ops", "x")` or `login("ops", "x")`. */
function passwordOfCall(text: string, index: number): Value | undefined {
  const call = matchAt(USER_AS_ARGUMENT, text, index);
  if (!call) return undefined;
  const value = readValue(text, index + call[0].length);
  return !value.text.includes(' ') && isPassword(value.text, 'stated') ? value : undefined;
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

/** `admin / x` or `root:x`, with no word of a login. */
function passwordOfAdmin(text: string, index: number): Match[] {
  const user = matchAt(ADMIN_AND_MARK, text, index)?.[0];
  const value = user && readValue(text, index + user.length);
  if (!value || /[ /:]/.test(value.text) || !isGenerated(value.text)) return [];
  return [{ kind: 'password', value: value.text, start: value.start, context: user + value.text }];
}

export function loginMatches(text: string, cues: readonly number[]): Match[] {
  const matches: Match[] = [];
  for (const cue of cues) {
    matches.push(...passwordOfAdmin(text, cue));
    const word = matchAt(LOGIN_WORD, text, cue)?.[0];
    if (word === undefined) continue;
    const end = cue + word.length;
    const value =
      passwordOfCall(text, end) ?? passwordOfPair(text, end) ?? passwordAfterWith(text, end);
    if (!value) continue;
    const context = text.slice(cue, value.start + value.text.length);
    matches.push({ kind: 'password', value: value.text, start: value.start, context });
  }
  return matches;
}
