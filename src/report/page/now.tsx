// What a lead looks at first: blockers, questions, who is on what, and what comes next.
import type { VNode } from 'preact';
import type { Holder, ReportItem, ReportSection } from '../data.js';
import { linkTo } from './address.js';
import { useFilter, useItemsIn } from './filter.js';
import { count } from './format.js';
import { ItemRow, Priority } from './item-row.js';
import { Fold, LeftOut, List, Panel } from './lists.js';
import { holdersOf, leftOutOf, totalOf } from './report.js';
import { Age, BranchName, Words } from './text.js';

interface OpenListProps {
  sections: ReportSection[];
  usualType?: string;
  empty: string;
  isBrief?: boolean;
}

function OpenLeftOut({ sections }: { sections: ReportSection[] }): VNode {
  return (
    <LeftOut
      count={leftOutOf(...sections)}
      what="older or less urgent"
      command="status --all --json"
    />
  );
}

function OpenList({ sections, usualType, empty, isBrief }: OpenListProps): VNode {
  return (
    <>
      <List
        items={useItemsIn(...sections)}
        empty={empty}
        row={(item) => (
          <ItemRow key={item.ref} item={item} usualType={usualType} isBrief={isBrief} />
        )}
      />
      <OpenLeftOut sections={sections} />
    </>
  );
}

function Assignment({ item, holder }: { item: ReportItem; holder: Holder }): VNode {
  return (
    <li class="row assignment">
      <bdi class="agent">{holder.agent}</bdi>
      <div>
        <a class="title" href={linkTo(item.ref)}>
          <Words text={item.summary} />
        </a>
        <p class="meta">
          <Priority item={item} />
          <Age time={holder.time} before={item.holders ? 'held for' : 'in session for'} />
          {holder.old && (
            <span class="tag" data-tone="question">
              old claim
            </span>
          )}
          {holdersOf(item).length > 1 && (
            <span class="tag" data-tone="blocker">
              claimed twice
            </span>
          )}
          <BranchName name={holder.context} />
        </p>
      </div>
    </li>
  );
}

function WhoIsOnWhat(): VNode {
  const { agent } = useFilter();
  const assignments = useItemsIn('active')
    .flatMap((item) => holdersOf(item).map((holder) => ({ item, holder })))
    .filter(({ holder }) => !agent || holder.agent === agent);
  return (
    <Panel id="active" title="Who is on what" tone="session_start">
      <List
        items={assignments}
        empty="Nobody holds an item or has a session open."
        row={(assignment) => <Assignment {...assignment} />}
      />
      <OpenLeftOut sections={['active']} />
    </Panel>
  );
}

function HiddenWork(): VNode | null {
  const total = totalOf('hidden');
  if (total === 0) return null;
  const summary = (
    <span>
      <b>{count(total, 'unfinished item is', 'unfinished items are')} hidden</b> on branches that
      were closed
    </span>
  );
  return (
    <div class="panel wide" id="hidden">
      <Fold summary={summary}>
        <OpenList sections={['hidden']} empty="Nothing is hidden." />
      </Fold>
    </div>
  );
}

export function Now(): VNode {
  return (
    <div class="columns">
      <Panel id="blocked" title="Blocked or at risk" tone="blocker">
        <OpenList sections={['blocked', 'risks']} usualType="blocker" empty="Nothing is blocked." />
      </Panel>
      <Panel id="questions" title="Waiting for an answer" tone="question">
        <OpenList sections={['questions']} usualType="question" empty="No question is open." />
      </Panel>
      <WhoIsOnWhat />
      <Panel id="next" title="Up next" tone="todo" aside="most urgent first">
        <OpenList sections={['next']} empty="No work is waiting to be taken." isBrief />
      </Panel>
      <HiddenWork />
    </div>
  );
}
