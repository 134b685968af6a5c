// The frame of a section, and lists that grow on request.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isNarrowed, useFilter } from './filter.js';
import { number } from './format.js';

interface PanelProps {
  id: string;
  title: string;
  tone?: string;
  /** Stands opposite the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ id, title, tone, aside, children }: PanelProps): VNode {
  return (
    <section class="panel" id={id} data-tone={tone} aria-labelledby={`${id}-title`}>
      <div class="panel-head">
        <h2 id={`${id}-title`}>{title}</h2>
        <div class="aside">{aside}</div>
      </div>
      {children}
    </section>
  );
}

interface ListProps<T> {
  items: readonly T[];
  /** How many show at first. */
  first?: number;
  /** What to say of an empty list, unless a filter emptied it. */
  empty: string;
  /** Gives one `li`. */
  row(item: T): VNode;
}

const STEP = 50;

export function List<T>({ items, first = 4, empty, row }: ListProps<T>): VNode {
  const [length, setLength] = useState(first);
  const list = useRef<HTMLUListElement>(null);
  const isFiltered = isNarrowed(useFilter());
  // The button may have gone, so the keyboard continues at the first new row.
  useLayoutEffect(() => {
    if (length === first) return;
    const firstNew = list.current?.children[length - STEP] as HTMLElement | undefined;
    firstNew?.setAttribute('tabindex', '-1');
    firstNew?.focus();
  }, [length]);

  if (items.length === 0)
    return <p class="empty">{isFiltered ? 'Nothing here matches.' : empty}</p>;
  const rest = items.length - length;
  return (
    <>
      <ul class="rows" ref={list}>
        {items.slice(0, length).map(row)}
      </ul>
      {rest > 0 && (
        <button type="button" class="more" onClick={() => setLength(length + STEP)}>
          {rest > STEP ? `Show ${STEP} more of ${number(rest)}` : `Show ${rest} more`}
        </button>
      )}
    </>
  );
}

interface LeftOutProps {
  count: number;
  /** Completes "12 …", such as `older decisions`. */
  what: string;
  /** The command that lists them. */
  command: string;
}

export function LeftOut({ count, what, command }: LeftOutProps): VNode | null {
  if (count <= 0) return null;
  return (
    <p class="note">
      Not in this page: {number(count)} {what}. See <code>git handoff {command}</code>.
    </p>
  );
}

/** Draws its content only while it is open, which keeps a large report quick. */
export function Fold(props: { summary: ComponentChildren; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && props.children}
    </details>
  );
}
