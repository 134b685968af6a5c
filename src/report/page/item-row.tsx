// One item in a list.
import type { VNode } from 'preact';
import type { ReportItem } from '../data.js';
import { linkTo } from './address.js';
import { itemAt } from './report.js';
import { Age, BranchName, ItemLink, TypeTag, Words } from './text.js';

const DEFAULT_PRIORITY = 2;
const WAITING_WORDS = new Map([
  ['blocker', 'blocked for'],
  ['question', 'waiting for'],
]);

export function Priority({ item }: { item: ReportItem }): VNode | null {
  if (item.priority === DEFAULT_PRIORITY) return null;
  return (
    <span
      class="tag"
      data-tone={item.priority < DEFAULT_PRIORITY ? 'blocker' : undefined}
      title={`Priority ${item.priority}; 0 is the most urgent`}
    >
      P{item.priority}
    </span>
  );
}

/** What others have done about the item: claimed it, answered it on a branch, or replaced it. */
export function Developments({ item }: { item: ReportItem }): VNode {
  const replaced = item.type === 'decision' ? item.closes?.filter(isDecision) : [];
  const isReplaced = item.type === 'decision' && isDecision(item.closedBy);
  return (
    <>
      {item.holders?.map(({ agent, context, time, old }) => (
        <p class="development" data-tone="session_start">
          <b>
            Held by <bdi>{agent}</bdi>
          </b>{' '}
          on <BranchName name={context} /> <Age time={time} before="for" />
          {old && ' (an old claim)'}
        </p>
      ))}
      {item.answers?.map(({ ref, branches }) => (
        <p class="development" data-tone="validation">
          <b>{item.type === 'question' ? 'Answered' : 'Closed'}</b> on{' '}
          <BranchName name={branches.join(', ')} />, not merged here: <ItemLink to={ref} />
        </p>
      ))}
      {replaced?.map((ref) => (
        <p class="development">
          <b>Replaces</b> <ItemLink to={ref} />
        </p>
      ))}
      {item.state === 'closed' && item.closedBy && (
        <p class="development" data-tone={isReplaced ? 'decision' : undefined}>
          <b>{isReplaced ? 'Replaced by' : 'Closed by'}</b> <ItemLink to={item.closedBy} />
        </p>
      )}
    </>
  );
}

function isDecision(ref: string | undefined): boolean {
  return itemAt(ref)?.type === 'decision';
}

interface RowProps {
  item: ReportItem;
  /** The type that the list's title implies, which needs no tag. */
  usualType?: string;
  /** Leaves out the details and the developments. */
  isBrief?: boolean;
}

export function ItemRow({ item, usualType, isBrief }: RowProps): VNode {
  const waiting = item.state === 'open' ? WAITING_WORDS.get(item.type) : undefined;
  return (
    <li class="row">
      <a class="title" href={linkTo(item.ref)}>
        <Words text={item.summary} />
      </a>
      {!isBrief && item.details && (
        <p class="excerpt">
          <Words text={item.details.slice(0, 600)} />
        </p>
      )}
      <p class="meta">
        <Priority item={item} />
        {item.type !== usualType && <TypeTag type={item.type} />}
        {item.state !== 'open' && <span class="tag">{item.state}</span>}
        <span class={waiting && 'waiting'} data-tone={item.type}>
          <Age time={item.time} before={waiting} />
        </span>
        {item.agent && (
          <span>
            by <bdi>{item.agent}</bdi>
          </span>
        )}
        <BranchName name={item.context} />
      </p>
      {!isBrief && <Developments item={item} />}
    </li>
  );
}
