// The progress of OpenSpec changes.
import type { VNode } from 'preact';
import type { Change } from '../data.js';
import { hasWords, useFilter } from './filter.js';
import { count } from './format.js';
import { LeftOut, List, Panel } from './lists.js';
import { report } from './report.js';
import { BranchName, Words } from './text.js';

function nameOf(change: Change): string {
  return change.package ? `${change.name} (${change.package})` : change.name;
}

function row(change: Change): VNode {
  const { tasks, done, nextTask } = change;
  return (
    <li class="row change">
      <bdi class="title">{nameOf(change)}</bdi>
      <span class="meta">{tasks > 0 ? `${done} of ${count(tasks, 'task')}` : 'no tasks yet'}</span>
      <progress value={done} max={tasks || 1} aria-label={nameOf(change)} />
      {nextTask && (
        <p class="excerpt">
          Next: <Words text={nextTask} />
        </p>
      )}
    </li>
  );
}

export function Changes(): VNode {
  const filter = useFilter();
  const { shown, total } = report.changes;
  const changes = shown.filter((each) =>
    hasWords(`${nameOf(each)} ${each.nextTask ?? ''}`, filter),
  );
  const where = (
    <>
      as on <BranchName name={report.context} />
    </>
  );
  return (
    <Panel id="openspec" title="OpenSpec changes" tone="validation" aside={where}>
      <List items={changes} first={6} empty="No change is under way." row={row} />
      <LeftOut count={total - shown.length} what="more" command="brief" />
    </Panel>
  );
}
