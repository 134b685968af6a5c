// Opened against closed: a pair of bars for each period, and below them how many were open.
import type { VNode } from 'preact';
import type { Period } from '../data.js';
import { number } from './format.js';
import { Fold, Panel } from './lists.js';
import { report } from './report.js';

const { unit, periods } = report.flow;
const PERIOD_NAME = new Intl.DateTimeFormat('en-GB', {
  timeZone: 'UTC',
  day: unit === 'day' || unit === 'week' ? 'numeric' : undefined,
  month: unit === 'year' ? undefined : 'short',
  year: 'numeric',
});
const COLUMNS = { opened: 'Opened', closed: 'Closed', hidden: 'Hidden', open: 'Open at the end' };
type Column = keyof typeof COLUMNS;

function nameOf({ start }: Period): string {
  return PERIOD_NAME.format(start);
}

function sumOf(column: Column): number {
  return periods.reduce((sum, period) => sum + period[column], 0);
}

/** `bars` has one entry for each bar of a period, with the columns that are stacked in it. */
function Bars({ title, bars }: { title: string; bars: Column[][] }): VNode {
  const heightOf = (period: Period, stack: Column[]): number =>
    stack.reduce((sum, column) => sum + period[column], 0);
  const highest = Math.max(1, ...periods.flatMap((each) => bars.map((bar) => heightOf(each, bar))));
  const figuresOf = (period: Period): string[] =>
    bars.flat().map((column) => `${COLUMNS[column]}: ${number(period[column])}`);
  const ends = [...new Set([periods[0], periods.at(-1)])].filter((each) => each !== undefined);
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div class="plot" aria-hidden="true">
        <span class="highest">{number(highest)}</span>
        {periods.map((period) => (
          <div class="period" title={[nameOf(period), ...figuresOf(period)].join('\n')}>
            {bars.map((stack) => (
              <div class="stack">
                {stack.map((column) => (
                  <div
                    data-series={column}
                    style={{ height: `${(100 * period[column]) / highest}%` }}
                  />
                ))}
              </div>
            ))}
          </div>
        ))}
      </div>
      <p class="ticks" aria-hidden="true">
        {ends.map((period) => (
          <span>{nameOf(period)}</span>
        ))}
      </p>
    </figure>
  );
}

function Figures(): VNode {
  const columns = Object.keys(COLUMNS) as Column[];
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">From</th>
          {columns.map((column) => (
            <th scope="col">{COLUMNS[column]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {periods.toReversed().map((period) => (
          <tr>
            <th scope="row">{nameOf(period)}</th>
            {columns.map((column) => (
              <td>{number(period[column])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function FlowChart(): VNode | null {
  if (periods.length === 0) return null;
  const stillOpen = periods.at(-1)?.open ?? 0;
  const totals = [
    ['opened', `${number(sumOf('opened'))} opened`],
    ['closed', `${number(sumOf('closed'))} closed`],
    ['hidden', `${number(sumOf('hidden'))} hidden with their branch`],
    ['open', `${number(stillOpen)} still open`],
  ];
  return (
    <Panel id="flow" title="Opened against closed" aside="blockers, questions and work, unfiltered">
      <div class="charts">
        <Bars title={`Each ${unit}`} bars={[['opened'], ['closed', 'hidden']]} />
        <Bars title={`Open at the end of each ${unit}`} bars={[['open']]} />
      </div>
      <p class="legend">
        {totals.map(([series, text]) => (
          <span>
            <span class="swatch" data-series={series} /> {text}
          </span>
        ))}
      </p>
      <Fold summary="The figures as a table">
        <Figures />
      </Fold>
    </Panel>
  );
}
