// Opened against closed over time. It counts every event, also those that the page leaves out.
import { closingEventOf } from '../journal/contexts.js';
import { actionRef, type Entry } from '../journal/entry.js';
import type { Flow, Period } from './data.js';
import { millisecondsOf, type Outline } from './outline.js';

/** Together with next actions, these are the things that someone has to finish. */
const COUNTED_TYPES = new Set(['blocker', 'risk', 'question', 'todo', 'plan']);
const DAY = 86_400_000;
const MOST_PERIODS = 60;
const DAYS_IN = { day: 1, week: 7, month: 31, year: 366 };

/** How one item began and, unless it is open, how it ended. */
interface Life {
  opened: number;
  ending?: { how: 'closed' | 'hidden'; time: number };
}

function livesOf({ entries, sections, closers, contexts }: Outline): Life[] {
  const { blocked, risks, questions, active, next, hidden } = sections;
  const openItems = [blocked, risks, questions, active, next].flat();
  const openRefs = new Set(openItems.map(({ ref }) => ref));
  const hiddenRefs = new Set(hidden.map(({ ref }) => ref));
  // Actions with the same text count once, as they show once.
  const twins = new Set([...openItems, ...hidden].flatMap((item) => item.twins ?? []));

  function lifeOf(ref: string, entry: Entry): Life {
    const opened = millisecondsOf(entry);
    if (openRefs.has(ref)) return { opened };
    const isHidden = hiddenRefs.has(ref);
    const ender = isHidden
      ? closingEventOf(contexts, entry.context)
      : (closers.get(ref) ?? closers.get(entry.id));
    // Without an ender, it was recorded as done.
    const time = Math.max(opened, millisecondsOf(ender ?? entry));
    return { opened, ending: { how: isHidden ? 'hidden' : 'closed', time } };
  }

  const lives: Life[] = [];
  for (const entry of entries) {
    if (COUNTED_TYPES.has(entry.type)) lives.push(lifeOf(entry.id, entry));
    for (const index of entry.actions?.keys() ?? []) {
      const ref = actionRef(entry.id, index);
      if (!twins.has(ref)) lives.push(lifeOf(ref, entry));
    }
  }
  return lives;
}

function unitFor(span: number): Flow['unit'] {
  const units = ['day', 'week', 'month'] as const;
  return units.find((unit) => span < (MOST_PERIODS - 1) * DAYS_IN[unit] * DAY) ?? 'year';
}

/** The start of the period around `time`, in UTC. A week starts on Monday. */
function periodStart(time: number, unit: Flow['unit']): number {
  const date = new Date(time);
  date.setUTCHours(0, 0, 0, 0);
  if (unit === 'week') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  if (unit === 'month') date.setUTCDate(1);
  if (unit === 'year') date.setUTCMonth(0, 1);
  return date.getTime();
}

function emptyPeriods(first: number, last: number, unit: Flow['unit']): Period[] {
  const periods: Period[] = [];
  let time = last;
  while (time >= first && periods.length < MOST_PERIODS) {
    const start = periodStart(time, unit);
    periods.unshift({ start, opened: 0, closed: 0, hidden: 0, open: 0 });
    time = start - 1;
  }
  return periods;
}

export function flowOf(outline: Outline, now: number): Flow {
  const lives = livesOf(outline);
  if (lives.length === 0) return { unit: 'day', periods: [] };
  const first = lives.reduce((time, { opened }) => Math.min(time, opened), now);
  const latest = outline.entries.reduce(
    (time, entry) => Math.max(time, millisecondsOf(entry)),
    first,
  );
  // One event from a wrong clock must not stretch the chart into the future.
  const last = Math.min(latest, now);
  const unit = unitFor(last - first);
  const periods = emptyPeriods(first, last, unit);
  const periodAt = (time: number): Period =>
    periods.findLast(({ start }) => start <= time) ?? (periods[0] as Period);

  for (const { opened, ending } of lives) {
    periodAt(opened).opened++;
    if (ending) periodAt(ending.time)[ending.how]++;
  }
  let open = 0;
  for (const period of periods) {
    open += period.opened - period.closed - period.hidden;
    period.open = open;
  }
  return { unit, periods };
}
