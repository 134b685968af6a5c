// The rows of the timeline. Each opens into a list, which says in words what its track draws.
import type { ComponentChildren, VNode } from 'preact';
import type { Branch, ReportItem, Session, ReportTransition } from '../data.js';
import { count, duration, moment } from './format.js';
import { ItemRow } from './item-row.js';
import { Fold, LeftOut, List } from './lists.js';
import { report } from './report.js';
import { Age, BranchName, Words } from './text.js';
import { placeOf, type Scale } from './time-scale.js';

const MARKED_TYPES = new Set(['blocker', 'question', 'decision']);

interface LaneProps {
  name: ComponentChildren;
  facts: string;
  track: ComponentChildren;
  children: ComponentChildren;
}

function Lane({ name, facts, track, children }: LaneProps): VNode {
  const summary = (
    <span class="lane">
      <span class="lane-name">
        {name} <span class="meta">{facts}</span>
      </span>
      <span class="track" aria-hidden="true">
        {track}
      </span>
    </span>
  );
  return (
    <li>
      <Fold summary={summary}>{children}</Fold>
    </li>
  );
}

function SessionBar({ session, scale }: { session: Session; scale: Scale }): VNode | null {
  const { agent, start, end } = session;
  if (end !== undefined && end < scale.from) return null;
  const length = end === undefined ? 'still open' : duration(end - start);
  return (
    <span
      class={end === undefined ? 'session running' : 'session'}
      style={placeOf(scale, start, end ?? scale.to)}
      title={`${agent}: ${moment(start)}, ${length}`}
    />
  );
}

function Mark(props: { kind: string; time: number; title: string; scale: Scale }): VNode | null {
  const { kind, time, title, scale } = props;
  if (time < scale.from) return null;
  return <span class="mark" data-tone={kind} style={placeOf(scale, time)} title={title} />;
}

interface BranchLaneProps {
  branch: Branch;
  events: ReportItem[];
  scale: Scale;
}

export function BranchLane({ branch, events, scale }: BranchLaneProps): VNode {
  const { name, state, sessions } = branch;
  const marked = events.filter(({ type }) => MARKED_TYPES.has(type));
  const inPage = report.items.filter((item) => item.context === name && item.type !== 'action');
  const track = (
    <>
      <span class="life" style={placeOf(scale, branch.first, branch.last)} />
      {sessions.shown.map((session) => (
        <SessionBar session={session} scale={scale} />
      ))}
      {marked.map(({ type, time, summary }) => (
        <Mark kind={type} time={time} title={summary} scale={scale} />
      ))}
    </>
  );
  const facts = [state, count(sessions.total, 'session'), count(branch.events, 'event')];
  return (
    <Lane name={<BranchName name={name} />} facts={facts.join(' · ')} track={track}>
      <List
        items={events}
        first={10}
        empty="None of its events is in this page."
        row={(item) => <ItemRow key={item.ref} item={item} isBrief />}
      />
      <LeftOut count={branch.events - inPage.length} what="of its events" command="search --all" />
      <LeftOut
        count={sessions.total - sessions.shown.length}
        what="of its sessions"
        command="search --all --type session_start"
      />
    </Lane>
  );
}

function transitionRow({ time, tag, outcome }: ReportTransition): VNode {
  return (
    <li class="row">
      <Words text={outcome} />
      <p class="meta">
        <bdi class="tag">{tag}</bdi>
        <Age time={time} />
      </p>
    </li>
  );
}

/** A history line names no branch, so the transitions have a row of their own. */
export function TransitionLane(props: { transitions: ReportTransition[]; scale: Scale }): VNode {
  const { transitions, scale } = props;
  const { shown, total } = report.transitions;
  const track = transitions.map(({ time, outcome }) => (
    <Mark kind="validation" time={time} title={outcome} scale={scale} />
  ));
  return (
    <Lane name={<b>Transitions</b>} facts={`${count(total, 'line')} of history`} track={track}>
      <List items={transitions} first={10} empty="None." row={transitionRow} />
      <LeftOut count={total - shown.length} what="older" command="history" />
    </Lane>
  );
}
