import type { StateDiff } from '../journal/diff.js';
import type { Item } from '../journal/state.js';
import { withoutMentions } from './escape.js';
import { markdownItem } from './markdown.js';

/** Keeps a job summary well under GitHub's limit of 1 MiB, even if every character takes three bytes. */
const MAX_CHARACTERS_A_LIST = 80_000;
const MAX_ITEMS = 200;

function block(title: string, items: readonly Item[]): string[] {
  if (items.length === 0) return [];
  const lines: string[] = [];
  let size = 0;
  for (const item of items.slice(0, MAX_ITEMS)) {
    const line = withoutMentions(markdownItem(item));
    size += line.length;
    if (size > MAX_CHARACTERS_A_LIST) break;
    lines.push(line);
  }
  const paragraphs = [`### ${title}`, lines.join('\n')];
  if (items.length > lines.length)
    paragraphs.push(`${items.length - lines.length} more: \`git handoff diff\` lists them all.`);
  return paragraphs;
}

export function markdownDiff({ opened, closed, hidden }: StateDiff): string {
  const blocks = [
    ...block('Opened', opened),
    ...block('Closed', closed),
    ...block('Hidden: unfinished, but their branch was closed', hidden),
  ];
  const body = blocks.length > 0 ? blocks.join('\n\n') : 'Nothing opened or closed.';
  return `## Handoff changes\n\n${body}\n`;
}
