// Branches, sessions and transitions on one axis of time.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { hasWords, isNarrowed, matching, useFilter } from './filter.js';
import { count } from './format.js';
import { BranchLane, TransitionLane } from './lanes.js';
import { LeftOut, List, Panel } from './lists.js';
import { isEvent, report } from './report.js';
import { scaleOf, ticksOf } from './time-scale.js';

const RANGES = { Week: 7, Month: 31, Quarter: 92, All: Infinity };

function Legend(): VNode {
  const marks = {
    blocker: 'Blocker',
    question: 'Question',
    decision: 'Decision',
    validation: 'Transition',
  };
  return (
    <p class="legend" aria-hidden="true">
      <span>
        <span class="session" /> Session
      </span>
      <span>
        <span class="session running" /> Still open
      </span>
      {Object.entries(marks).map(([tone, name]) => (
        <span>
          <span class="mark" data-tone={tone} /> {name}
        </span>
      ))}
    </p>
  );
}

export function Timeline(): VNode {
  const filter = useFilter();
  const [days, setDays] = useState(RANGES.Month);
  const scale = scaleOf(days);
  const events = matching(report.items, filter).filter(isEvent);
  const withMatches = new Set(events.map(({ context }) => context));
  const { shown, total } = report.branches;
  const branches = shown.filter(({ name }) => !isNarrowed(filter) || withMatches.has(name));
  const inRange = branches.filter(({ last }) => last >= scale.from);
  // A transition has no branch, agent or type, so those filters leave none.
  const transitions = isNarrowed({ ...filter, search: '' })
    ? []
    : report.transitions.shown.filter(({ tag, outcome }) => hasWords(`${tag} ${outcome}`, filter));

  const rangeButtons = (
    <div class="segments" role="group" aria-label="Range">
      {Object.entries(RANGES).map(([name, length]) => (
        <button type="button" aria-pressed={length === days} onClick={() => setDays(length)}>
          {name}
        </button>
      ))}
    </div>
  );
  return (
    <Panel id="timeline" title="Timeline by branch" aside={rangeButtons}>
      <p class="ticks axis" aria-hidden="true">
        {ticksOf(scale).map((tick) => (
          <span>{tick}</span>
        ))}
      </p>
      {transitions.length > 0 && (
        <ul class="rows">
          <TransitionLane transitions={transitions} scale={scale} />
        </ul>
      )}
      <List
        items={inRange}
        first={8}
        empty="No branch has an event in this range."
        row={(branch) => (
          <BranchLane
            key={branch.name}
            branch={branch}
            events={events.filter(({ context }) => context === branch.name)}
            scale={scale}
          />
        )}
      />
      <Legend />
      {inRange.length < branches.length && (
        <p class="note">
          Last active before this range:{' '}
          {count(branches.length - inRange.length, 'branch', 'branches')}.
        </p>
      )}
      <LeftOut count={total - shown.length} what="older branches" command="search --all" />
    </Panel>
  );
}
