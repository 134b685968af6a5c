// Finds a value by its label, in code, config, Markdown and prose.
import { UP_TO_LONE_DETAILS } from './cues.js';
import { isPlaceholder } from './harmless.js';
import { LABEL_WORD, labelOf, type Label } from './labels.js';
import { IS_ABROAD } from './languages.js';
import type { Match } from './match.js';
import { matchAt, readValue, type Value } from './read-value.js';
import { isGenerated, type Tie } from './values.js';

const SUFFIX = /(?:[_-][A-Za-z\d]{1,12}){1,2}(?=["'`*]{0,2} ?[=:])/y;

const MARKS = String.raw`[\\"'\x60*_\]]{0,6}`;
/** `(staging)` or `for the admin user`. */
const WHOSE = String.raw`(?: \([^()\n]{1,30}\)| (?:for|of|on|in|from|with)(?: [\w\x60'@./-]{1,30}){1,4}?)?`;
const VERB = String.raw`(?:(?:is|was|has been|got) )?(?:set|reset|changed|rotated|updated) to|(?:is|was|are)(?: now| still| currently| just)?|to|now|remains|value`;
const SCHEME = String.raw`(?:(?:Basic|Token|Bot|ApiKey|SSWS) )?`;

/** What may stand between a label and its value, the tightest first. */
const LINKS: readonly { tie: Tie; pattern: RegExp }[] = [
  { tie: 'assigned', pattern: /["'\]]{0,2} {0,20}(?::=|=>|=(?![=~])) {0,2}/y },
  { tie: 'assigned', pattern: /(?:["'] ?| ?(?=: ?["'])): ?(?:Basic |Token )?|" value=/y },
  { tie: 'assigned', pattern: /["']?,?\s{1,20}["']?value["']?: | (?:--body|--value|-b)[ =]/y },
  { tie: 'assigned', pattern: />(?=[^<\s]{1,200}<\/)/y },
  {
    tie: 'stated',
    pattern: new RegExp(
      String.raw`${MARKS}${WHOSE}${MARKS} {0,20}(?:[:：=|→—–]|->|- | (?:${VERB}):? |${IS_ABROAD})(?:\\?[*_]){0,2}\s{0,20}${SCHEME}`,
      'y',
    ),
  },
];
/** A label that is a heading has its value on the next line with text. */
const UNDER_HEADING = /(?<=(?:^|[\n"])#{1,6} [^\n]{1,40})\s{0,4}\n(?:```\w{0,9}\n)?/y;
const BLANK = /[\\`*]{0,4} {1,4}\(?|["'], ?(?=["'][^"']{1,200}["']\))/y;

/** The rest of a sentence, or of a string in JSON. */
const SENTENCE = /(?:(?![.;!?] |"[,\]}]["{\s]|"[\]}])[^\r\n\0。]){0,90}/y;
/** The start of a word with a digit, or with a capital inside it. */
const UNUSUAL_WORD = /(?<=[ (\u3000-\uffff])(?=[!-~]{7})(?=[^ ]{0,24}(?:\d|[a-z][A-Z]))/g;
const NAMES_AN_ID =
  /(?:\b(?:ids?|kid|hash|sha\d*|digest|fingerprint|checksum|integrity|commit|branch|request|trace|run|job|build|session|nonce|etag|version|user(?:name)?|account|client|by|in|on|at|see|test|class|named?|called)|_id)(?: is| was)?\W{1,4}$/i;
/** `use x as the admin password`. */
const VALUE_IN_FRONT =
  /(?<=([^\s"]{7,200} (?:as|is|for) (?:the|a|an|my|our|its|your) (?:\w{1,20} ){0,2}))/y;

/** `Rotated the key. The new one is x`. */
const REPLACEMENT = /[^\r\n\0"]{0,90}?\b[Nn]ew (?:one|value)(?: is:?|[:,]) /y;

/** `--summary "New staging password" --details x`. */
const REST_OF_SUMMARY = new RegExp(String.raw`[\w :.]{0,40}${UP_TO_LONE_DETAILS}`, 'y');

/** A value this long is passed over as a whole, so that a run of labels is not read again for each. */
const LONG_VALUE = 200;

/** A label at its place in a text. */
interface Mention {
  label: Label;
  word: string;
  before: string;
  start: number;
  end: number;
}

/** In quotes, or after the name of an environment variable, a word cannot be a variable of the code. */
function tieOfAssigned({ word }: Mention, value: Value, link: string): Tie {
  const isVariableOfShell = link === '=' && word === word.toUpperCase();
  if (isVariableOfShell || link === '>') return 'literal';
  if (value.quote === '') return link === '=' ? 'assigned' : 'stated';
  // After a bare colon, quotes also hold the name of a test or of a field.
  const isProse = link.trim() === ':' && !/^[a-z]+$/.test(value.text);
  return isProse ? 'stated' : 'literal';
}

/** Words in quotes are a message, unless a passphrase is expected. */
function isPassphrase({ word }: Mention, value: Value): boolean {
  const takesWords = /phrase/i.test(word) || word === 'PASSWORD';
  const isPhrase = /^[a-z\d]+(?:[ -][a-z\d]+){3,}$/.test(value.text);
  const isSetApart = value.quote !== '' && !isPlaceholder(value.text);
  return isPhrase && isSetApart && (takesWords || isDiceware(word, value.text));
}

function isDiceware(word: string, text: string): boolean {
  return (
    /^password$/i.test(word) &&
    /^[a-z]{4,}(?:-[a-z]{4,}){3,}$/.test(text) &&
    !/pass|secret|cred/.test(text)
  );
}

function isAccepted(mention: Mention, value: Value, tie: Tie): boolean {
  if (tie !== 'nearby' && isPassphrase(mention, value)) return true;
  if (value.text.includes(' ')) return false;
  // Tests pass too.
  const isEverydayWord = /^pass$/i.test(mention.word) && !/[\w-]$/.test(mention.before);
  const needsMore = isEverydayWord && tie === 'stated';
  if (needsMore && !/^[a-z]{4,}\d{2,}$/.test(value.text))
    return mention.label.accepts(value.text, 'nearby');
  return mention.label.accepts(value.text, tie);
}

/** `--password x`, `password x` in a .netrc, `Bearer x`. */
function tieOfNextWord({ word, before }: Mention, value: Value): Tie {
  if (/(?:^|\s)--?[a-z-]*$/.test(before)) return 'stated';
  if (/\blogin \S+\s+$/.test(before)) return 'stated';
  const isWordAndNumber = /^[A-Za-z][a-z]{3,}\d{2,}$/.test(value.text);
  const isSetApart = value.quote !== '' || value.text.length >= 16;
  return isSetApart || isWordAndNumber || /bearer/i.test(word) ? 'stated' : 'nearby';
}

/** The value right after a label, with its tie. */
function valueAfter(text: string, mention: Mention): { value: Value; tie: Tie } | undefined {
  for (const { tie, pattern } of LINKS) {
    const link = matchAt(pattern, text, mention.end)?.[0];
    if (link === undefined) continue;
    const value = readValue(text, mention.end + link.length);
    return { value, tie: tie === 'assigned' ? tieOfAssigned(mention, value, link) : tie };
  }
  const lineBreak = matchAt(UNDER_HEADING, text, mention.end)?.[0];
  if (lineBreak) return { value: readValue(text, mention.end + lineBreak.length), tie: 'nearby' };
  const blank = matchAt(BLANK, text, mention.end)?.[0];
  if (blank === undefined) return undefined;
  const value = readValue(text, mention.end + blank.length);
  return { value, tie: tieOfNextWord(mention, value) };
}

/** The unusual words in the rest of the sentence from `index` on, but not those that it calls an id. */
export function valuesNear(text: string, index: number): Value[] {
  const sentence = matchAt(SENTENCE, text, index)?.[0] ?? '';
  return [...sentence.matchAll(UNUSUAL_WORD)]
    .filter((word) => !NAMES_AN_ID.test(sentence.slice(Math.max(word.index - 20, 0), word.index)))
    .map((word) => readValue(text, index + word.index));
}

function valuesInFront(text: string, { start }: Mention): Value[] {
  const words = matchAt(VALUE_IN_FRONT, text, start)?.[1];
  return words === undefined ? [] : [readValue(text, start - words.length)];
}

function mentionAt(text: string, start: number): Mention | undefined {
  const word = matchAt(LABEL_WORD, text, start)?.[0];
  if (word === undefined) return undefined;
  const before = text.slice(Math.max(start - 40, 0), start);
  const suffix = matchAt(SUFFIX, text, start + word.length)?.[0] ?? '';
  const label = labelOf(word, before, suffix);
  return label && { label, word, before, start, end: start + word.length + suffix.length };
}

/** In `the token that I used: x`, x is still what the sentence states, unless it is as long as a commit's id. */
function tieOfLoose(text: string, value: Value): Tie {
  const before = text.slice(Math.max(value.start - 8, 0), value.start);
  const isAnnounced = /(?::| is| was) [`"'*]{0,2}$/.test(before);
  const isLongHex = /^(?:[\da-f]{32}|[\da-f]{48,})$/.test(value.text);
  return isAnnounced && isLongHex ? 'stated' : 'nearby';
}

function valueInDetails(text: string, mention: Mention): Value | undefined {
  const rest = matchAt(REST_OF_SUMMARY, text, mention.end)?.[0];
  const value = rest === undefined ? undefined : readValue(text, mention.end + rest.length);
  return value && isGenerated(value.text) && isAccepted(mention, value, 'nearby')
    ? value
    : undefined;
}

function looseValue(text: string, mention: Mention): Value | undefined {
  if (/^(?:pass|auth|cookie)$/i.test(mention.word)) return undefined;
  const lead = matchAt(REPLACEMENT, text, mention.end)?.[0];
  const replacement = lead === undefined ? undefined : readValue(text, mention.end + lead.length);
  if (replacement && isAccepted(mention, replacement, 'stated')) return replacement;
  const values = [...valuesNear(text, mention.end), ...valuesInFront(text, mention)];
  const near = values.find((value) => isAccepted(mention, value, tieOfLoose(text, value)));
  return near ?? valueInDetails(text, mention);
}

function endOf(value: Value): number {
  return value.start + value.text.length;
}

export function labelledMatches(text: string, cues: readonly number[]): Match[] {
  const matches: Match[] = [];
  let readUpTo = 0;
  for (const cue of cues) {
    if (cue < readUpTo) continue;
    const mention = mentionAt(text, cue);
    if (!mention) continue;
    const next = valueAfter(text, mention);
    const isNext = next !== undefined && isAccepted(mention, next.value, next.tie);
    if (next && next.value.text.length > LONG_VALUE) readUpTo = endOf(next.value) - 80;
    const value = isNext ? next.value : looseValue(text, mention);
    if (!value) continue;
    matches.push({
      kind: mention.label.kind,
      value: value.text,
      start: value.start,
      context: text.slice(Math.min(mention.start, value.start), endOf(value)),
    });
  }
  return matches;
}
