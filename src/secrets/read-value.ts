// Finds where a value starts and ends among quotes, Markdown and the punctuation of a sentence.

export interface Value {
  text: string;
  start: number;
  /** The quote or backtick around it, or nothing. */
  quote: string;
}

const MAX_LENGTH = 4096;
/** Python writes bytes and raw strings with a letter before the quote. */
const QUOTED = /[\\br]?(["'`])([^"'`\r\n\0]{1,200}?)\\?\1(?!\w)/y;
const OPENING = /(?:\\?["'`“‘]|(?:\\?\*){1,2}(?![*\\])){0,3}/y;
const BARE = new RegExp(`[!#-&(-+\\--:<-_a-{}~…•]{1,${MAX_LENGTH}}`, 'y');
/** The next parameter of a URL, or a closing tag. */
const NEXT_FIELD = /&[\w.-]{1,40}=|&&|<\//;
const CLOSING_MARKS = '.:?)]}>*\\&';

/** Matches a sticky regular expression at one place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function withoutClosingMarks(word: string): string {
  // These are the marks of a mask or of a value that was cut short.
  if (word.endsWith('...') || word.endsWith('***')) return word;
  let end = word.length;
  while (end > 0 && CLOSING_MARKS.includes(word.charAt(end - 1))) end--;
  const isCall = word[end - 1] === '(';
  return word.slice(0, isCall ? end + 1 : end);
}

export function readValue(text: string, index: number): Value {
  const quoted = matchAt(QUOTED, text, index);
  if (quoted) {
    const [whole, quote = '', inside = ''] = quoted;
    return { text: inside, start: index + whole.indexOf(quote) + 1, quote };
  }
  const start = index + (matchAt(OPENING, text, index)?.[0].length ?? 0);
  const word = matchAt(BARE, text, start)?.[0] ?? '';
  const [field = ''] = word.split(NEXT_FIELD, 1);
  return { text: withoutClosingMarks(field), start, quote: '' };
}
