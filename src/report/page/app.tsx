// The order of the page.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Changes } from './changes.js';
import { Decisions } from './decisions.js';
import { FilterContext, isNarrowed, NO_FILTER } from './filter.js';
import { FlowChart } from './flow-chart.js';
import { ItemDialog } from './item-dialog.js';
import { Events, Faults, NoEvents } from './journal.js';
import { Masthead } from './masthead.js';
import { Now } from './now.js';
import { report } from './report.js';
import { Tiles } from './tiles.js';
import { Timeline } from './timeline.js';
import { Toolbar } from './toolbar.js';

export function App(): VNode {
  const [filter, setFilter] = useState(NO_FILTER);
  const hasEvents = report.events.total > 0;
  // A closed event is in no other list, so whoever searches gets this one first.
  const isSearching = isNarrowed({ ...NO_FILTER, search: filter.search });
  return (
    <FilterContext.Provider value={filter}>
      <Masthead />
      <main>
        <Faults />
        {hasEvents ? <Tiles /> : <NoEvents />}
        {hasEvents && <Toolbar setFilter={setFilter} />}
        {isSearching && <Events />}
        {hasEvents && <Now />}
        <div class="columns">
          {hasEvents && <Decisions />}
          {report.changes.total > 0 && <Changes />}
        </div>
        {(hasEvents || report.transitions.total > 0) && <Timeline />}
        <FlowChart />
        {hasEvents && !isSearching && <Events />}
      </main>
      <footer>
        Ages count up to the time of writing. <code>git handoff report</code> writes this page anew.
        handoff-hooks {report.version}
      </footer>
      <ItemDialog />
    </FilterContext.Provider>
  );
}
