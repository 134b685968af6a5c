import { oneLine, shorten } from '../core/text.js';

const MAX_TEXT = 300;
/** What a Markdown renderer would turn into a link on its own: a URL, a `www.` host or an e-mail address. */
const AUTOLINK = /((?:\b[a-z]{2,12}:\/\/|www\.|[\w.+-]{1,64}@(?=[\w-]+\.))[\w.:/@%?=&#~+-]*[\w/])/i;
const MARKUP = /[\\`*[\]<>~$|]|&(?=#?\w+;)|(?<=\{)[{%]|:(?=\/\/)/g;
const CODE_SPAN = /(?<!`)`([^`\s](?:[^`]*[^`\s])?)`(?!`)/;
/** Programs that read the file as plain text, for its references or as a site's template, see these even in code. */
const LIVE_IN_CODE = /<!--|-->|\{[{%]/;
/** Marks the two ends of a code span until all spans are known. `oneLine` leaves none in the text. */
const SPAN_EDGE = '\0';

function escapeMarkup(text: string): string {
  const escaped = text.replace(MARKUP, '\\$&');
  // Inside a word an underscore means nothing, and Prettier would drop its escape.
  return text.includes('_')
    ? escaped.replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\_')
    : escaped;
}

function asCode(text: string): string {
  return SPAN_EDGE + text + SPAN_EDGE;
}

/** Two code spans that touch would read as one run of backticks, so they are set apart. */
function withBackticks(text: string): string {
  return text.replace(/[\0`]\0|\0`/g, '` `').replaceAll(SPAN_EDGE, '`');
}

/** `split` with one group gives the matches at the odd places. */
function mapParts(
  text: string,
  pattern: RegExp,
  mapMatch: (match: string) => string,
  mapRest: (rest: string) => string,
): string {
  return text
    .split(pattern)
    .map((part, index) => (index % 2 === 1 ? mapMatch(part) : mapRest(part)))
    .join('');
}

function escapeProse(text: string): string {
  return /[:@.]/.test(text) ? mapParts(text, AUTOLINK, asCode, escapeMarkup) : escapeMarkup(text);
}

/** Users' text as one line of Markdown that can start no markup, comment or link. Code in backticks stays code. It must not begin a line. */
export function markdownText(text: string): string {
  const line = shorten(oneLine(text), MAX_TEXT);
  const keepCode = (code: string): string =>
    LIVE_IN_CODE.test(code) ? escapeProse(code) : asCode(code);
  return withBackticks(
    line.includes('`') ? mapParts(line, CODE_SPAN, keepCode, escapeProse) : escapeProse(line),
  );
}

/** A name or a path: a code span where that is safe, otherwise escaped text in quotes. */
export function markdownName(name: string): string {
  const isSimple =
    name.length <= MAX_TEXT && name === oneLine(name) && /^[^\s`<>[\]\\]+$/.test(name);
  return isSimple ? `\`${name}\`` : `"${markdownText(name)}"`;
}

/** What `markdownText` was given, as far as it can be told: without the escapes and the backticks of code spans. */
export function plainTextOf(markdown: string): string {
  return markdown.replace(/\\([!-/:-@[-`{-~])|`([^`\n]*)`/g, '$1$2');
}

/** A code span, an escape, or what a host turns into a notification or a link: `@name`, `@org/team`, `#12`, `GH-12`. */
const CODE_OR_MENTION = /`[^`]*`|\\.|(?:@[A-Za-z\d](?:[\w/-]|\\_)*|#\d+|\bGH-\d+)+/gi;

/** Markdown for a comment or a job summary, with each mention put into a code span. */
export function withoutMentions(markdown: string): string {
  const quote = (match: string): string =>
    /^[`\\]/.test(match) ? match : asCode(match.replaceAll('\\', ''));
  return withBackticks(markdown.replace(CODE_OR_MENTION, quote));
}
