// The search box and the filters.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Filter, isNarrowed, matching, NO_FILTER, useFilter } from './filter.js';
import { count, typeName } from './format.js';
import { report } from './report.js';

function distinct(values: (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined).sort();
}

const OWNERS = report.items.flatMap((item) => [item, ...(item.holders ?? [])]);
const MENUS = [
  { field: 'branch', label: 'Branch', values: distinct(OWNERS.map(({ context }) => context)) },
  { field: 'agent', label: 'Agent', values: distinct(OWNERS.map(({ agent }) => agent)) },
  { field: 'type', label: 'Type', values: distinct(report.items.map(({ type }) => type)) },
] as const;

function MatchCount({ clear }: { clear(): void }): VNode {
  const filter = useFilter();
  const { shown, total } = report.events;
  return (
    <p class="matches" role="status">
      {isNarrowed(filter) && (
        <>
          {count(matching(report.items, filter).length, 'item matches', 'items match')}
          {shown < total && ` among the ${count(shown, 'event')} in this page`}.{' '}
          <button type="button" class="plain" onClick={clear}>
            Clear filters
          </button>
        </>
      )}
    </p>
  );
}

export function Toolbar({ setFilter }: { setFilter(filter: Filter): void }): VNode {
  const filter = useFilter();
  const searchBox = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || event.target === searchBox.current) return;
      event.preventDefault();
      searchBox.current?.focus();
    }
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  function clear(): void {
    setFilter(NO_FILTER);
    searchBox.current?.focus();
  }
  return (
    <div class="toolbar" role="search">
      <input
        ref={searchBox}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Search words, files, references  ( / )"
        value={filter.search}
        onInput={(event) => setFilter({ ...filter, search: event.currentTarget.value })}
      />
      {MENUS.map(({ field, label, values }) => (
        <select
          aria-label={label}
          value={filter[field]}
          onChange={(event) => setFilter({ ...filter, [field]: event.currentTarget.value })}
        >
          <option value="">Any {field}</option>
          {values.map((value) => (
            <option value={value}>{field === 'type' ? typeName(value) : value}</option>
          ))}
        </select>
      ))}
      <MatchCount clear={clear} />
    </div>
  );
}
