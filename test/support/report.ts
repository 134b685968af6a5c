import { readFileSync } from 'node:fs';
import { batchOf, HISTORY } from './checkout.ts';
import { propose, tick } from './openspec.ts';

export function writeReport(repo) {
  return repo.cli('report', '--out', '../report.html').trim();
}

/** The data that a report gives its page. */
export function dataIn(file) {
  return JSON.parse(/id="report-data">(.*?)<\/script>/s.exec(readFileSync(file, 'utf8'))[1]);
}

/** Something for every part of the page. `first` blocks main, and `feature` is not merged. */
export function teamRepository(sandbox) {
  const repo = sandbox.installed();
  const event = (id, type, summary, fields) =>
    repo.event(id, { type, summary, path: batchOf('team'), ...fields });
  event('start', 'session_start', 'Planning');
  event('polling', 'decision', 'Poll for status', { details: 'It needs no endpoint' });
  event('hooks', 'decision', 'Use webhooks', { details: 'Rate limits', supersedes: ['polling'] });
  event('fee', 'question', 'Is the fee returned?');
  event('parser', 'todo', 'Write the parser');
  event('docs', 'todo', 'Write the docs', { priority: 3 });
  event('fixed', 'blocker', 'The Straße test fails');
  event('end', 'session_end', 'Planned', { resolves: ['start', 'fixed'], next_actions: ['Ship'] });
  event('lost', 'todo', 'Left behind', { git: { branch: 'old' } });
  event('close', 'status', 'Dropped', { git: { branch: 'old' }, context_status: 'abandoned' });
  propose(repo, 'refunds');
  tick(repo, 'refunds', 1);
  repo.write(HISTORY, '2026-03-01 00:05  spec-verify  PASSED\n');
  repo.withoutHooks.commit();

  repo.switch('--create', 'feature');
  const there = { git: { branch: 'feature' }, agent: { name: 'claude' } };
  repo.event('red', { summary: 'The `deploy` job is red', priority: 0, ...there });
  repo.event('answer', { type: 'status', summary: 'Only in full', resolves: ['fee'], ...there });
  repo.event('take', { type: 'status', claim: { takes: 'parser' }, ...there });
  repo.withoutHooks.commit();
  repo.switch('main');
  return repo;
}
