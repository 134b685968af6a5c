/** A value that points at a secret and is none: a variable, a template, a mask, code or a path. */
const NOT_A_PLACEHOLDER = String.raw`(?![$%<\[{(*.~\/]|x{3}|your|example|changeme|redacted|placeholder|hidden|masked|none|null|undefined|true|false|required|optional|process\.|os\.|env[.\[(:])`;
const NOT_A_NAME = String.raw`(?![a-z]+(?:[_.][a-z\d]+)+(?![^\s"'\x60,;)])|[\w.]+[(\[])`;
const VALUE = String.raw`[^\s"'\x60,;&<>]`;
const HAS_LETTER_AND_DIGIT = String.raw`(?=${VALUE}{0,99}\d)(?=${VALUE}{0,99}[a-z])`;
const ASSIGNED = String.raw`["']? {0,2}[=:] {0,2}["']?`;

/** What secretlint's recommended preset misses, in the syntax of its pattern rule. */
export const EXTRA_PATTERNS = [
  { name: 'AWS access key id', pattern: String.raw`/\b(?:AKIA|ASIA)(?![A-Z\d]{9}EXAMPLE)[A-Z\d]{16}\b/` },
  { name: 'JSON web token', pattern: String.raw`/\beyJ[\w\-]{8,999}\.eyJ[\w\-]{8,}\.[\w\-]{8,}/` },
  { name: 'Stripe key', pattern: String.raw`/\b(?:[rs]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/` },
  { name: 'Google API key', pattern: String.raw`/\bAIza[\w\-]{35}/` },
  { name: 'private key', pattern: String.raw`/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s+[A-Za-z\d+\/]{20,}/` },
  { name: 'bearer token', pattern: String.raw`/\bbearer ${NOT_A_PLACEHOLDER}${NOT_A_NAME}(?:${HAS_LETTER_AND_DIGIT}[\w.~+\/\-]{16,}|[a-z]{24,})/i` },
  {
    name: 'password',
    // In prose a colon is followed by ordinary words, so there the value must be quoted or mix letters and digits.
    pattern: String.raw`/pass(?:word|wd|phrase)(?:=|["']? ?[=:] ?["']|${ASSIGNED}${HAS_LETTER_AND_DIGIT})${NOT_A_PLACEHOLDER}${NOT_A_NAME}${VALUE}{6,}/i`,
  },
  { name: 'key or token', pattern: String.raw`/(?:secret|token|(?:api|access|secret)[_\-]?key)${ASSIGNED}${NOT_A_PLACEHOLDER}${NOT_A_NAME}${HAS_LETTER_AND_DIGIT}[\w+\/=\-]{20,}/i` },
];
