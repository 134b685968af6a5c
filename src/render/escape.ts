import { oneLine, shorten } from '../core/text.js';

const MAX_TEXT = 300;
/** What a Markdown renderer would turn into a link on its own: a URL, a `www.` host or an e-mail address. */
const AUTOLINK = /((?:\b[a-z]{2,12}:\/\/|www\.|[\w.+-]{1,64}@(?=[\w-]+\.))[\w.:/@%?=&#~+-]*[\w/])/i;
/** An underscore inside a word and a lone ampersand mean nothing, and Prettier would drop their escapes. */
const MARKUP = /[\\`*[\]<>~$|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|(?<=\{)[{%]|:(?=\/\/)/gu;

/** Users' text as one line of Markdown that can start no markup, comment or link. It must not begin a line. */
export function markdownText(text: string): string {
  return shorten(oneLine(text), MAX_TEXT).split(AUTOLINK)
    .map((part, index) => (index % 2 === 1 ? `\`${part}\`` : part.replace(MARKUP, '\\$&')))
    .join('');
}

/** A name or a path: a code span where that is safe, otherwise escaped text in quotes. */
export function markdownName(name: string): string {
  return /^[^\s\p{C}`<>[\]\\]{1,300}$/u.test(name) ? `\`${name}\`` : `"${markdownText(name)}"`;
}
