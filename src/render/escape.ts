import { oneLine, shorten, withoutControls } from '../core/text.js';

const MAX_TEXT = 300;
/** What a Markdown renderer would turn into a link on its own: a URL, a `www.` host or an e-mail address. */
const AUTOLINK = /((?:\b[a-z]{2,12}:\/\/|www\.|[\w.+-]{1,64}@(?=[\w-]+\.))[\w.:/@%?=&#~+-]*[\w/])/i;
const MARKUP = /[\\`*[\]<>~$|]|&(?=#?\w+;)|(?<=\{)[{%]|:(?=\/\/)/g;

function escapeMarkup(text: string): string {
  const escaped = text.replace(MARKUP, '\\$&');
  // Inside a word an underscore means nothing, and Prettier would drop its escape.
  return text.includes('_')
    ? escaped.replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\_')
    : escaped;
}

/** Users' text as one line of Markdown that can start no markup, comment or link. It must not begin a line. */
export function markdownText(text: string): string {
  const line = shorten(oneLine(text), MAX_TEXT);
  const parts = /[:@.]/.test(line) ? line.split(AUTOLINK) : [line];
  return parts
    .map((part, index) => (index % 2 === 1 ? `\`${part}\`` : escapeMarkup(part)))
    .join('');
}

/** A name or a path: a code span where that is safe, otherwise escaped text in quotes. */
export function markdownName(name: string): string {
  return name.length <= MAX_TEXT && name === withoutControls(name) && /^[^\s`<>[\]\\]+$/.test(name)
    ? `\`${name}\``
    : `"${markdownText(name)}"`;
}

/** What `markdownText` was given, as far as it can be told: without the escapes and the added backticks. */
export function plainTextOf(markdown: string): string {
  return markdown.replace(/\\([!-/:-@[-`{-~])|`/g, '$1');
}

/** A host turns these into notifications and links: `@name`, `@org/team`, `#12`, `owner/repo#12`, `GH-12`. */
const MENTION = /`[^`]*`|\\.|(?:@[A-Za-z\d](?:[\w/-]|\\_)*|#\d+|\bGH-\d+)+/gi;

/** Markdown for a comment or a job summary, with each mention put into a code span. */
export function withoutMentions(markdown: string): string {
  const quoted = markdown.replace(MENTION, (match) =>
    /^[`\\]/.test(match) ? match : `\0${match.replaceAll('\\', '')}\0`,
  );
  // Two code spans that touch would read as one run of backticks.
  return quoted.replace(/`\0/g, '` `').replace(/\0`/g, '` `').replaceAll('\0', '`');
}
