// The search and the filters, which narrow every list at once.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { folded } from '../../core/folding.js';
import type { ReportItem, ReportSection } from '../data.js';
import { itemAt, itemsIn } from './report.js';

/** An empty field lets everything pass. */
export interface Filter {
  search: string;
  branch: string;
  agent: string;
  type: string;
}

export const NO_FILTER: Filter = { search: '', branch: '', agent: '', type: '' };
export const FilterContext = createContext(NO_FILTER);

export function useFilter(): Filter {
  return useContext(FilterContext);
}

export function isNarrowed({ search, branch, agent, type }: Filter): boolean {
  return [search.trim(), branch, agent, type].some(Boolean);
}

function wordsOf({ search }: Filter): string[] {
  return folded(search).split(/\s+/).filter(Boolean);
}

export function hasWords(text: string, filter: Filter): boolean {
  return wordsOf(filter).every((word) => folded(text).includes(word));
}

const searchTexts = new Map<ReportItem, string>();

function searchTextOf(item: ReportItem): string {
  const known = searchTexts.get(item);
  if (known !== undefined) return known;
  const { ref, summary, details, context, agent, files, labels, nextActions } = item;
  const holders = item.holders?.map((holder) => holder.agent);
  const answers = item.answers?.map((answer) => itemAt(answer.ref)?.summary);
  const parts = [
    ref,
    summary,
    details,
    context,
    agent,
    files,
    labels,
    nextActions,
    holders,
    answers,
  ];
  const text = folded(parts.flat().join(' '));
  searchTexts.set(item, text);
  return text;
}

/** An item belongs to its holders and their branches as well as to its writer. */
export function matching(items: readonly ReportItem[], filter: Filter): ReportItem[] {
  const words = wordsOf(filter);
  return items.filter((item) => {
    const owners = [item, ...(item.holders ?? [])];
    if (filter.type && item.type !== filter.type) return false;
    if (filter.branch && !owners.some(({ context }) => context === filter.branch)) return false;
    if (filter.agent && !owners.some(({ agent }) => agent === filter.agent)) return false;
    return words.every((word) => searchTextOf(item).includes(word));
  });
}

export function useItemsIn(...sections: ReportSection[]): ReportItem[] {
  return matching(sections.flatMap(itemsIn), useFilter());
}
