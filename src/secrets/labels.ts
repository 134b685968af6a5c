// The words that announce a secret, and how each one's value is judged.
import { KEY_ABROAD, PASSWORD_ABROAD } from './languages.js';
import { isUuid } from './randomness.js';
import { isKey, isPassword, isSharedSecret, type Tie } from './values.js';

export interface Label {
  kind: string;
  accepts: (value: string, tie: Tie) => boolean;
}

const PASSWORD: Label = { kind: 'password', accepts: isPassword };
const KEY: Label = { kind: 'key or token', accepts: isKey };
/** In another language a primary key is not told from a secret one, and those are mostly UUIDs. */
const KEY_IN_ANY_SENSE: Label = {
  kind: KEY.kind,
  accepts: (value, tie) => !isUuid(value) && isKey(value, tie),
};
const BEARER: Label = { kind: 'bearer token', accepts: isKey };
const SHARED_SECRET: Label = { kind: 'key or token', accepts: isSharedSecret };

/** A new English word needs its beginning in `cues.ts`. */
const ENGLISH_WORD =
  /pass(?:words?|wd|phrase|code)?|pwd?|psk|pat|secret(?:_?access_?key)?|token|key|bearer|auth(?:orization)?|credentials?|creds|cookie|seed/;
// Chinese and Japanese put no space between a label and its value.
export const LABEL_WORD = new RegExp(
  `(?:${ENGLISH_WORD.source}|${PASSWORD_ABROAD}|${KEY_ABROAD})(?!(?<=[a-z])[a-z])`,
  'iy',
);
const IS_PASSWORD_ABROAD = new RegExp(`^(?:${PASSWORD_ABROAD})$`, 'i');
const IS_KEY_ABROAD = new RegExp(`^(?:${KEY_ABROAD})$`, 'i');
const EVERY_LABEL_WORD = new RegExp(LABEL_WORD.source, 'gi');

/** Keys and tokens that open nothing. */
const OPENS_NOTHING =
  /(?:public|pub|publishable|site|cache|redis|idempotency|primary|foreign|partition|sort|row|object|s3|kms|gpg|pgp|host|lookup|dedupe?|shard|lock|react|page|next|continuation|cursor|sync|design|cancel|mon|hot)[ _-]?$/i;
/** Keys that people also choose themselves. */
const MAY_BE_MADE_UP = /(?:secret|shared|encryption|signing|master|wi-?fi|wpa2?)[ _-]?$/i;
/** `PASSWORD_HASH` and `token_id` tell something about a secret. */
const ABOUT_A_SECRET =
  /(?:id|name|file|path|dir|url|uri|ref|arn|hash|digest|sha\d*|fingerprint|type|length|len|count|ttl|expiry|policy|field|label|hint|version|prefix|header|env|var|method|mode|provider|algorithm|encoder|encryption|reset|rate|regex|pattern|user|host|domain|error|message)s?$/i;

/** `arn:aws:secretsmanager:<region>:<account>:secret:<name>` says where a secret is kept. */
const IN_AWS_NAME = /:\d{12}:$/;

/** Whether a label starts a word, or a part of one as in `dbPass`. `bypass` and `compass` do not. */
function standsAlone(word: string, before: string): boolean {
  if (!/[a-z]$/i.test(before)) return true;
  return (
    /[a-z][A-Z]/.test(before.slice(-1) + word[0]) ||
    /(?:db|ssh|store|key|bind|root|admin|user|smtp)$/i.test(before)
  );
}

/** `before` is the text in front of the word, and `suffix` the rest of the name: `_BASE` in `SECRET_KEY_BASE`. */
export function labelOf(word: string, before: string, suffix: string): Label | undefined {
  if (ABOUT_A_SECRET.test(suffix) || IN_AWS_NAME.test(before)) return undefined;
  const lowered = word.toLowerCase();
  if (lowered === 'pat') return word === 'PAT' && standsAlone(word, before) ? KEY : undefined;
  if (lowered === 'seed') return /(?:otp|2fa|mfa)[ _-]?$/i.test(before) ? KEY : undefined;
  // In capitals it is an abbreviation of something else.
  if (word === 'MDP') return undefined;
  if (IS_KEY_ABROAD.test(word)) return KEY_IN_ANY_SENSE;
  if (/^pass./.test(lowered) || IS_PASSWORD_ABROAD.test(word)) return PASSWORD;
  if (/^p/.test(lowered)) return standsAlone(word, before) ? PASSWORD : undefined;
  if (lowered === 'bearer') return BEARER;
  if (lowered === 'secret' || MAY_BE_MADE_UP.test(before)) return SHARED_SECRET;
  return OPENS_NOTHING.test(before) ? undefined : KEY;
}

/** The label that a whole name such as a column's heading is or ends in. */
export function labelAtEndOf(name: string): Label | undefined {
  const last = [...name.matchAll(EVERY_LABEL_WORD)].at(-1);
  if (!last || /[a-z]/i.test(name.slice(last.index + last[0].length))) return undefined;
  return labelOf(last[0], name.slice(0, last.index), '');
}
