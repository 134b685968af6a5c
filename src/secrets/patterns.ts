export interface Match {
  kind: string;
  start: number;
  end: number;
}

/** A value that points at a secret and is none: a variable, a template, a mask, code or a path. */
const NOT_A_PLACEHOLDER = String.raw`(?![$%<[{(*.~/]|x{3}|your|example|changeme|redacted|placeholder|hidden|masked|none|null|undefined|true|false|required|optional|process\.|os\.|env[.[(:])`;
const NOT_A_NAME = String.raw`(?![a-z]+(?:[_.][a-z]+\d?){1,9}(?![^\s"'\x60,;).])|[\w.]{1,99}[([])`;
const VALUE = String.raw`[^\s"'\x60,;&<>]`;
const HAS_LETTER_AND_DIGIT = String.raw`(?=${VALUE}{0,99}\d)(?=${VALUE}{0,99}[a-z])`;
const ASSIGNED = String.raw`["']? {0,2}[=:] {0,2}["']?`;
const A_REAL_VALUE = NOT_A_PLACEHOLDER + NOT_A_NAME;

/** What secretlint's recommended preset misses. */
const EXTRA_PATTERNS: Record<string, RegExp> = {
  'AWS access key id': /\b(?:AKIA|ASIA)(?![A-Z\d]{9}EXAMPLE)[A-Z\d]{16}\b/g,
  'JSON web token': /\beyJ[\w-]{8,999}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  'Stripe key': /\b(?:[rs]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/g,
  'Google API key': /\bAIza[\w-]{35}/g,
  'private key': /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s+[A-Za-z\d+/]{20,}/g,
  'bearer token': new RegExp(
    String.raw`\bbearer ${A_REAL_VALUE}(?:${HAS_LETTER_AND_DIGIT}[\w.~+/-]{16,}|[a-z]{24,})`,
    'gi',
  ),
  // In prose a colon is followed by ordinary words, so there the value must be quoted or mix letters and digits.
  password: new RegExp(
    String.raw`pass(?:word|wd|phrase)(?:=|["']? ?[=:] ?["']|${ASSIGNED}${HAS_LETTER_AND_DIGIT})${A_REAL_VALUE}${VALUE}{6,}`,
    'gi',
  ),
  'key or token': new RegExp(
    String.raw`(?:secret|token|(?:api|access|secret)[_-]?key)${ASSIGNED}${A_REAL_VALUE}${HAS_LETTER_AND_DIGIT}[\w+/=-]{20,}`,
    'gi',
  ),
};

export function extraMatches(text: string): Match[] {
  return Object.entries(EXTRA_PATTERNS).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ 0: match, index }) => ({
      kind,
      start: index,
      end: index + match.length,
    })),
  );
}

/** Spelled out, because V8 skips ahead in the text for that and not for `{20,}`. */
const LONG_WORD = new RegExp(`${'[\\w+/-]'.repeat(20)}+`, 'g');

/**
 * Whether secretlint has anything to look at. Its preset knows long tokens, URLs and key blocks, and not prose,
 * short paths or the hex ids of events and commits. Starting it takes a third of a small command's time.
 */
export function hasTokenOrUrl(text: string): boolean {
  const mayBeToken = (word: string): boolean =>
    !/^[\da-f]{32,64}$/.test(word) && (word.length >= 32 || /[\w-]{20}/.test(word));
  return (
    text.includes('://') ||
    text.includes('PRIVATE KEY') ||
    (text.match(LONG_WORD)?.some(mayBeToken) ?? false)
  );
}
