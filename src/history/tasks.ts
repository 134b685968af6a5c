// The tasks of a Markdown file. As for OpenSpec, one inside a code fence is a task too.
import { countBy, memoize } from '../core/collections.js';
import { oneLine, splitLines } from '../core/text.js';
import { type Labelled, splitLabel, withoutStrike } from './labels.js';

export interface Task {
  label: string | undefined;
  /** Without the label. */
  text: string;
  /** All that follows the box, the label included. */
  wording: string;
  /** The marker of an ordered list, such as 3 for `3. [ ]`, if no other task has it. */
  ordinal: string | undefined;
  done: boolean;
}

interface ListItem {
  marker: string | undefined;
  wording: string;
  labelled: Labelled | undefined;
  done: boolean;
}

/** A list item that opens with a box of at most one mark. */
const BOXED_ITEM = /^(?:[-*+]|(?<marker>\d{1,9})[.)]) ?\[(?<inside> ?[^\] ]? ?)\](?<rest>.*)$/u;
const REST_OF_LINK = /^[([]/;

function parseItem(line: string): ListItem | undefined {
  const { marker, inside, rest = '' } = BOXED_ITEM.exec(oneLine(line))?.groups ?? {};
  if (inside === undefined) return undefined;
  // `- [a](url)` is a link, but `- [ ](note)` is a task.
  if (REST_OF_LINK.test(rest) && inside !== ' ') return undefined;
  const wording = withoutStrike(rest.trim());
  const done = inside.trim().toLowerCase() === 'x';
  return { marker, wording, labelled: splitLabel(wording), done };
}

/** From one commit to the next, nearly every line of a task list stays the same. */
const parsedLines = new Map<string, ListItem | undefined>();

function listItems(markdown: string): ListItem[] {
  if (parsedLines.size > 10_000) parsedLines.clear();
  return splitLines(markdown)
    .map((line) => memoize(parsedLines, line, () => parseItem(line)))
    .filter((item) => item !== undefined);
}

/** A lone `S3 bucket` opens with a word. Beside `S2 Sign in`, it opens with a label. */
function hasLetteredSeries(items: readonly ListItem[]): boolean {
  const labels = items.map(({ labelled }) => labelled?.label ?? '');
  return new Set(labels.filter((label) => /^[A-Z]/.test(label))).size > 1;
}

export function parseTasks(markdown: string): Task[] {
  const items = listItems(markdown);
  const markerCounts = countBy(items, ({ marker }) => marker ?? '');
  const isSeries = hasLetteredSeries(items);
  return items.map(({ marker, wording, labelled, done }) => {
    const ordinal = marker && markerCounts.get(marker) === 1 ? marker : undefined;
    const own = isSeries || labelled?.isCertain ? labelled : undefined;
    return { label: own?.label ?? ordinal, text: own?.text ?? wording, wording, ordinal, done };
  });
}
