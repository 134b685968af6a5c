// Finds tokens that need no label, since their vendors give them a known beginning.
import type { Match } from './match.js';
import { hasRandomPart, isHex, isUuid } from './randomness.js';

export interface Word {
  text: string;
  start: number;
}

const IN_WORD = '[\\w+/.~-]';
/** Spelled out, because V8 skips ahead in the text for that and not for `{20,}`. */
const LONG_WORD = new RegExp(`${IN_WORD.repeat(20)}${IN_WORD}{0,4000}={0,2}`, 'g');

/** The forms that secretlint's preset lacks, or knows only at one length. */
const FORMS: Record<string, RegExp> = {
  'AWS access key id': /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  'JSON web token': /\beyJ[\w-]{8,999}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  'Stripe key': /\b(?:[rs]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/g,
  'Google API key': /\bAIza[\w-]{35}/g,
  'Google token': /\b(?:ya29\.|GOCSPX-|1\/\/0)[\w.-]{24,}/g,
  // The secret half, after the bot's number and a colon, and in a URL before the method.
  'Telegram bot token': /^AA[\w-]{33}(?:(?![\w+/=-])|(?=\/(?:get|send|set)[A-Z]))/g,
  'Discord bot token': /\b[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}/g,
  'Azure client secret': /(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,}/g,
  'vendor token':
    /\b(?:(?:gh[pousr]|github_pat|npm|hf|gsk|r8|do[opr]_v1|sbp|sntry[su]|shp(?:at|ss|ca|pa)|pscale_[a-z]{2,5}|nfp|rnd|fo1|fm2|lsv2|bkua|rubygems|glsa|pcsk|phx|npg|napi)_|(?:gl(?:pat|rt|dt|ptt|cbt)|xox[abeprs]|xapp|xai|pplx|nvapi|tvly|pypi|pul|xkeysib|PMAK|NRAK|sq0(?:atp|csp)|AGE-SECRET-KEY)-|(?:SG|hv[sb]|dp\.(?:st|pt|sa|ct))\.|ATATT|ATBB|AKCp)[\w.-]{19,}[A-Za-z\d]/g,
  // The ids that services give to objects look the same, but are shorter or have a well-known prefix.
  'prefixed token':
    /(?<![\w/.-])(?!(?:pk|pub|phc|cs|id|msg|req|resp|run|call|evt|sha\d*)_)[a-z]{2,8}_(?=\w{0,40}[A-Z])(?:[A-Za-z\d]{4,12}_[A-Za-z\d]{24,}|[A-Za-z\d]{32,})\b/g,
  // Most vendors build a prefix from the same few words: `acme_sk_`, `key-`, `pat_`.
  'key or token':
    /\b(?:[a-z]{2,12}[_-])?(?:sk|pat|key|apikey|secret|token|api|(?<!pk_|pub_)live)[_.-](?:[a-z\d]{2,8}[_-]){0,2}[A-Za-z\d]{20}[\w-]{4,}/g,
};

/** The words that could be or hold a token. Prose, paths, names and the ids of events and commits are not among them. */
export function randomWords(text: string): Word[] {
  const words: Word[] = [];
  for (let found = LONG_WORD.exec(text); found; found = LONG_WORD.exec(text)) {
    const word = found[0];
    const index = found.index;
    if (!mayHoldToken(word)) continue;
    // In quoted output, the n of a `\n` is no part of the word after it.
    const skipped = text[index - 1] === '\\' && /^[nrt]/.test(word) ? 1 : 0;
    words.push({ text: word.slice(skipped), start: index + skipped });
  }
  return words;
}

function mayHoldToken(word: string): boolean {
  // Every event has an id and a commit, and most have a path.
  if (!/[^\da-f]/.test(word) || /^[a-z/.-]+\d{0,9}$/.test(word)) return false;
  return word.split('/').some(mayBeToken) || (word.includes('_') && hasRandomPart(word));
}

function mayBeToken(part: string): boolean {
  if (part.length < 20 || isHex(part) || isUuid(part)) return false;
  return hasRandomPart(part);
}

/** Documentation shows tokens with their random part crossed out. */
export function isRealToken(value: string): boolean {
  return !/x{6}|X{6}|0{16}|EXAMPLE|example|your[_-]|YOUR[_-]|REDACTED|\.{3}/.test(value);
}

export function tokenMatches(word: Word): Match[] {
  const forms = Object.entries(FORMS).filter(([, form]) => word.text.search(form) >= 0);
  return forms.flatMap(([kind, form]) =>
    [...word.text.matchAll(form)]
      .filter(({ 0: value }) => isRealToken(value) && hasRandomPart(value))
      .map(({ 0: value, index }) => ({ kind, value, start: word.start + index, context: value })),
  );
}
