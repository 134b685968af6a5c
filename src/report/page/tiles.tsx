// The four figures at the top. They count the whole journal, whatever the filter.
import type { VNode } from 'preact';
import type { ReportSection } from '../data.js';
import { age, count, number } from './format.js';
import { holdersOf, itemsIn, report, totalOf } from './report.js';

interface TileProps {
  section: ReportSection;
  title: string;
  tone: string;
  notes: (string | false)[];
}

function Tile({ section, title, tone, notes }: TileProps): VNode {
  const total = totalOf(section);
  // A narrow tile breaks the line between notes, and not within one.
  const unbroken = notes
    .filter((note) => note !== false)
    .map((note) => note.replaceAll(' ', '\u00a0'));
  return (
    <a class="tile" href={`#${section}`} data-tone={total > 0 ? tone : undefined}>
      <strong>{number(total)}</strong> <span class="name">{title}</span>{' '}
      <span class="detail">{unbroken.join(' · ') || 'none'}</span>
    </a>
  );
}

function oldestIn(section: ReportSection): string | false {
  const { oldest } = report.sections[section];
  return oldest !== undefined && `oldest ${age(oldest)}`;
}

export function Tiles(): VNode {
  const risks = totalOf('risks');
  const answered = itemsIn('questions').filter(({ answers }) => answers).length;
  const workers = itemsIn('active').flatMap(holdersOf);
  const agents = new Set(workers.map(({ agent }) => agent)).size;
  const urgent = itemsIn('next').filter(({ priority }) => priority < 2).length;
  return (
    <nav class="tiles" aria-label="At a glance">
      <Tile
        section="blocked"
        title="Blocked"
        tone="blocker"
        notes={[oldestIn('blocked'), risks > 0 && count(risks, 'risk')]}
      />
      <Tile
        section="questions"
        title="Waiting for an answer"
        tone="question"
        notes={[oldestIn('questions'), answered > 0 && `${answered} answered`]}
      />
      <Tile
        section="active"
        title="In progress"
        tone="session_start"
        notes={[agents > 0 && count(agents, 'agent')]}
      />
      <Tile
        section="next"
        title="Up next"
        tone="todo"
        notes={[urgent > 0 && `${urgent} urgent`, oldestIn('next')]}
      />
    </nav>
  );
}
