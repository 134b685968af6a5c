// The top of the page: what it is about, and how fresh it is.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, DAY, duration, moment } from './format.js';
import { report } from './report.js';
import { BranchName } from './text.js';

function ThemeButton(): VNode {
  const [isDark, setDark] = useState(matchMedia('(prefers-color-scheme: dark)').matches);
  function toggle(): void {
    document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
    setDark(!isDark);
  }
  return (
    <button type="button" onClick={toggle}>
      {isDark ? 'Light' : 'Dark'} theme
    </button>
  );
}

export function Masthead(): VNode {
  const sinceWritten = Date.now() - report.writtenAt;
  return (
    <header class="masthead">
      <div>
        <h1>
          <bdi>{report.title}</bdi> <span>handoff report</span>
        </h1>
        <p class="meta">
          <span>
            Written {moment(report.writtenAt)} on <BranchName name={report.context} />
          </span>
          <span>
            {count(report.events.total, 'event')} from{' '}
            {count(report.branches.total, 'branch', 'branches')}
          </span>
          {sinceWritten > DAY && (
            <span class="tag" data-tone="question">
              This report is {duration(sinceWritten)} old
            </span>
          )}
        </p>
      </div>
      <ThemeButton />
    </header>
  );
}
