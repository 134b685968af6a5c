// What the page is given. The page imports this file too, so it imports nothing.
// Every text is masked and shortened already, and every time is in milliseconds since 1970.

/** The id of the element that holds the data as JSON. */
export const DATA_ELEMENT = 'report-data';

export const SECTIONS = [
  'blocked',
  'risks',
  'questions',
  'active',
  'next',
  'hidden',
  'decisions',
  'pastDecisions',
] as const;
export type ReportSection = (typeof SECTIONS)[number];

export interface Holder {
  agent: string;
  context: string;
  time: number;
  /** Claimed more than a day ago. */
  old?: true | undefined;
}

/** An event, or one next action. */
export interface ReportItem {
  ref: string;
  type: string;
  state: 'open' | 'closed' | 'hidden';
  summary: string;
  details?: string | undefined;
  /** Whether its texts or lists were shortened. */
  isCut?: true | undefined;
  context: string;
  agent?: string | undefined;
  time: number;
  priority: number;
  files?: string[] | undefined;
  /** Its tags and scopes. */
  labels?: string[] | undefined;
  nextActions?: string[] | undefined;
  holders?: Holder[] | undefined;
  /** References to what it resolves or supersedes. */
  closes?: string[] | undefined;
  /** The id of the event that closed it. */
  closedBy?: string | undefined;
  /** Events that close it on branches which are not merged. */
  answers?: { ref: string; branches: string[] }[] | undefined;
}

/** The first of a list that may be too long for the page. */
export interface Capped<T> {
  shown: T[];
  total: number;
}

export interface SectionList extends Capped<string> {
  /** When the oldest of them all was recorded. */
  oldest?: number | undefined;
}

export interface Session {
  agent: string;
  start: number;
  /** Absent while it runs. */
  end?: number | undefined;
}

/** One row of the timeline. */
export interface Branch {
  name: string;
  /** `open`, or the word that closed it. */
  state: string;
  first: number;
  last: number;
  events: number;
  sessions: Capped<Session>;
}

/** A line of the history. */
export interface ReportTransition {
  time: number;
  tag: string;
  outcome: string;
}

export interface Change {
  name: string;
  /** The folder that holds its `openspec/`. Absent at the top. */
  package?: string | undefined;
  tasks: number;
  done: number;
  nextTask?: string | undefined;
}

export interface Period {
  start: number;
  opened: number;
  closed: number;
  /** Taken out of sight, unresolved, by the closing of a context. */
  hidden: number;
  /** How many were open at its end. */
  open: number;
}

export interface Flow {
  unit: 'day' | 'week' | 'month' | 'year';
  periods: Period[];
}

export interface Fault {
  place: string;
  message: string;
  fix: string;
}

export interface ReportData {
  title: string;
  version: string;
  writtenAt: number;
  /** The branch on which the report was written. */
  context: string;
  /** `shown` counts the events among `items`. */
  events: { total: number; shown: number; archived: number };
  /** Newest first. */
  items: ReportItem[];
  /** References into `items`, the most urgent first. */
  sections: Record<ReportSection, SectionList>;
  /** The most recently active first. */
  branches: Capped<Branch>;
  /** Newest first. */
  transitions: Capped<ReportTransition>;
  changes: Capped<Change>;
  flow: Flow;
  faults: Capped<Fault>;
}
