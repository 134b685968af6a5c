import { compareText, oneLine, splitLines, textOf } from '../core/text.js';

export const TAGS = [
  'openspec-propose',
  'openspec-apply-change',
  'spec-verify',
  'spec-loop',
  'openspec-archive-change',
  'handoff-save',
  'plan-mode',
] as const;
export type Tag = (typeof TAGS)[number];

export interface HistoryLine {
  /** `YYYY-MM-DD HH:MM` on the writer's clock. */
  time: string;
  tag: string;
  outcome: string;
}

export function isTag(tag: string): tag is Tag {
  return (TAGS as readonly string[]).includes(tag);
}

function localMinute(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ');
}

/** After a space or a bracket only: a bare URL before it would swallow its first backtick. */
const CODE_SPAN = /(?<=(?:^|\s)[("]?)`[^`]+`(?!`)/;
/** The end of a bare URL, which would swallow the backslash of `\<`. */
const URL_BEFORE_TAG = /:(?=\/\/[^\s<]*<)|(?<=www)\.(?=[^\s<]*<)/;
/** A character that is escaped already, the `<` of a tag, the `(` of a link, or a backtick that could pair with another line's. */
const LIVE = /\\.|<(?=[a-z/!?])|(?<=\])\(|`/;
const MARKUP = new RegExp(
  [CODE_SPAN, URL_BEFORE_TAG, LIVE].map(({ source }) => source).join('|'),
  'gi',
);

/** Keeps HTML and links from taking effect where HISTORY.md is viewed as Markdown: `<b>` becomes `\<b>`. Code stays as it is. */
function asPlainText(outcome: string): string {
  // The longer matches are code spans and escapes, which are there to be passed over.
  return outcome.replace(MARKUP, (match) => (match.length === 1 ? `\\${match}` : match));
}

/** An outcome as it was given to `formatLine`. */
export function withoutEscapes(outcome: string): string {
  return outcome.replace(/\\([<(`]|:\/\/)/g, '$1').replace(/(www)\\\./gi, '$1.');
}

export function formatLine(date: Date, tag: Tag, outcome: string): string {
  return `${localMinute(date)}  ${tag.padEnd(21)}  ${asPlainText(oneLine(outcome))}`;
}

/** `2026-03-01 14:31  <tag>  <outcome>`, perhaps as a list item, or with seconds and a zone. */
const TIMED_LINE = /^(?:[-*] )?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)\S*\s+(\S+)\s*(.*)$/s;

/** Undefined for a line of another shape, which is kept but means nothing to us. */
export function parseLine(line: string): HistoryLine | undefined {
  const withPlainSpaces = line.replaceAll('\u00a0', ' ').trim();
  const [, day, minute, tag, outcome = ''] = TIMED_LINE.exec(withPlainSpaces) ?? [];
  return tag ? { time: `${day} ${minute}`, tag: tag.toLowerCase(), outcome } : undefined;
}

/** The non-blank lines of a history file, without the white space that editors add or strip. */
export function linesOf(bytes: Buffer | undefined): string[] {
  return splitLines(textOf(bytes))
    .map((line) => line.trimEnd())
    .filter(Boolean);
}

/** Sorts by time, stably. A line without a time stays behind the line that it followed. */
export function sortByTime<T>(
  runs: readonly (readonly T[])[],
  textOfLine: (line: T) => string,
): T[] {
  const timed = runs.flatMap((run) => {
    let time = '';
    return run.map((line) => {
      // A clock that went back must not reorder one writer's lines.
      const own = parseLine(textOfLine(line))?.time ?? '';
      if (own > time) time = own;
      return { time, line };
    });
  });
  return timed.sort((a, b) => compareText(a.time, b.time)).map(({ line }) => line);
}
