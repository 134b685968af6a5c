// The data that the page was written with. It never changes.
import {
  DATA_ELEMENT,
  type Holder,
  type ReportData,
  type ReportItem,
  type ReportSection,
} from '../data.js';

export const report = JSON.parse(
  document.getElementById(DATA_ELEMENT)?.textContent ?? '',
) as ReportData;

const byRef = new Map(report.items.map((item) => [item.ref, item]));

export function itemAt(ref: string | undefined): ReportItem | undefined {
  return ref === undefined ? undefined : byRef.get(ref);
}

/** `<id>#next:1` names an action of the event `<id>`. */
export function eventIdOf(ref: string): string {
  return ref.replace(/#.*/, '');
}

export function isEvent({ ref }: ReportItem): boolean {
  return eventIdOf(ref) === ref;
}

export function itemsIn(section: ReportSection): ReportItem[] {
  return report.sections[section].shown.flatMap((ref) => itemAt(ref) ?? []);
}

/** How many items of these sections there are, in the page or not. */
export function totalOf(...sections: ReportSection[]): number {
  return sections.reduce((sum, section) => sum + report.sections[section].total, 0);
}

export function leftOutOf(...sections: ReportSection[]): number {
  return totalOf(...sections) - sections.flatMap(itemsIn).length;
}

/** An open session is held by the agent that started it. */
export function holdersOf(item: ReportItem): Holder[] {
  const { agent = 'unknown-agent', context, time } = item;
  return item.holders ?? [{ agent, context, time }];
}
