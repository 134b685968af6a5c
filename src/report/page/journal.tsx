// The events themselves, and what is wrong with the journal.
import type { VNode } from 'preact';
import type { Fault } from '../data.js';
import { matching, useFilter } from './filter.js';
import { count } from './format.js';
import { ItemRow } from './item-row.js';
import { LeftOut, List, Panel } from './lists.js';
import { isEvent, report } from './report.js';
import { Words } from './text.js';

export function Events(): VNode {
  const { total, shown, archived } = report.events;
  return (
    <Panel id="events" title="Events" aside="newest first">
      <List
        items={matching(report.items, useFilter()).filter(isEvent)}
        first={8}
        empty="No event is in this page."
        row={(item) => <ItemRow key={item.ref} item={item} isBrief />}
      />
      <LeftOut count={total - shown} what="older events" command="search --all" />
      <LeftOut count={archived} what="in the archive" command="search" />
    </Panel>
  );
}

function faultRow({ place, message, fix }: Fault): VNode {
  return (
    <li class="row">
      <code>{place}</code> <Words text={`${message}; ${fix}`} />
    </li>
  );
}

export function Faults(): VNode | null {
  const { shown, total } = report.faults;
  if (total === 0) return null;
  const title = `The journal has ${count(total, 'fault')}`;
  return (
    <Panel id="faults" title={title} tone="blocker" aside="this page has what could be read">
      <List items={shown} first={2} empty="None fits in this page." row={faultRow} />
      <LeftOut count={total - shown.length} what="more" command="validate" />
    </Panel>
  );
}

export function NoEvents(): VNode {
  return (
    <Panel id="start" title="No events yet">
      <p class="empty">
        Blockers, questions, decisions and work from every branch show here once someone records
        them, as with <code>git handoff add --agent claude --type todo --summary "…"</code>.
      </p>
      <LeftOut count={report.events.archived} what="in the archive" command="search" />
    </Panel>
  );
}
