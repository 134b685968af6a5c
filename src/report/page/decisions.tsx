import type { VNode } from 'preact';
import type { ReportItem } from '../data.js';
import { useItemsIn } from './filter.js';
import { number } from './format.js';
import { ItemRow } from './item-row.js';
import { Fold, LeftOut, List, Panel } from './lists.js';
import { leftOutOf, totalOf } from './report.js';

function row(item: ReportItem): VNode {
  return <ItemRow key={item.ref} item={item} usualType="decision" />;
}

export function Decisions(): VNode {
  const past = useItemsIn('pastDecisions');
  const inForce = `${number(totalOf('decisions'))} in force`;
  return (
    <Panel id="decisions" title="Decisions" tone="decision" aside={inForce}>
      <List items={useItemsIn('decisions')} empty="No decision is in force." row={row} />
      {past.length > 0 && (
        <Fold summary={`${number(past.length)} replaced or closed`}>
          <List items={past} first={10} empty="None." row={row} />
        </Fold>
      )}
      <LeftOut
        count={leftOutOf('decisions', 'pastDecisions')}
        what="older"
        command="search --all --type decision"
      />
    </Panel>
  );
}
