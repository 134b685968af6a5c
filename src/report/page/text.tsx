// Small pieces of text. A writer's words only ever become text nodes.
import type { VNode } from 'preact';
import { linkTo } from './address.js';
import { age, moment, typeName } from './format.js';
import { eventIdOf, itemAt } from './report.js';

/** Splitting on this leaves the code at the odd positions. */
const INLINE_CODE = /(?<!`)`([^`\n]+)`(?!`)/;

/** `bdi` keeps right-to-left text from reordering what stands around it. */
export function Words({ text }: { text: string }): VNode {
  const parts = text.split(INLINE_CODE);
  return <bdi>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</bdi>;
}

export function Age({ time, before = '' }: { time: number; before?: string }): VNode {
  return (
    <time dateTime={new Date(time).toISOString()} title={moment(time)}>
      {before ? `${before} ${age(time)}` : `${age(time)} ago`}
    </time>
  );
}

export function BranchName({ name }: { name: string }): VNode {
  return <bdi class="branch">{name}</bdi>;
}

export function TypeTag({ type }: { type: string }): VNode {
  return (
    <bdi class="tag" data-tone={type}>
      {typeName(type)}
    </bdi>
  );
}

/** An item's summary as a link, or just its reference if the page leaves it out. */
export function ItemLink({ to }: { to: string }): VNode {
  const item = itemAt(to);
  const event = itemAt(eventIdOf(to));
  // A closed action is no item of its own, but its event still has the text.
  const position = Number(/#next:(\d+)$/.exec(to)?.[1]) - 1;
  const summary = item?.summary ?? event?.nextActions?.[position];
  if (summary === undefined) return <code>{to}</code>;
  return (
    <a href={linkTo(item ? to : eventIdOf(to))}>
      <Words text={summary} />
    </a>
  );
}
