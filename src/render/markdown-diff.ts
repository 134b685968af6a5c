import type { StateDiff } from '../journal/diff.js';
import type { Item } from '../journal/state.js';
import { withoutMentions } from './escape.js';
import { markdownItem } from './markdown.js';

/** Keeps a job summary well under GitHub's limit of 1 MiB. */
const MAX_ITEMS = 200;

export function markdownDiff({ opened, closed }: StateDiff): string {
  const block = (title: string, items: Item[]): string[] =>
    items.length === 0
      ? []
      : [
          `### ${title}`,
          items.slice(0, MAX_ITEMS).map(markdownItem).map(withoutMentions).join('\n'),
          ...(items.length > MAX_ITEMS
            ? [`${items.length - MAX_ITEMS} more: \`git handoff diff\` lists them all.`]
            : []),
        ];
  const blocks = [...block('Opened', opened), ...block('Closed', closed)];
  return `${['## Handoff changes', ...(blocks.length > 0 ? blocks : ['Nothing opened or closed.'])].join('\n\n')}\n`;
}
