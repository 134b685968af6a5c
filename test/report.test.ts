import assert from 'node:assert/strict';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { batchOf, HISTORY } from './support/checkout.ts';
import { event, linesOf, TOKEN } from './support/events.ts';
import { tasksOf } from './support/openspec.ts';
import { dataIn, teamRepository, writeReport } from './support/report.ts';
import { describe } from './support/suite.ts';

const { report } = await import('../dist/index.cjs');
const FIVE_MB = 5_000_000;

describe('report', {
  'sorts what every branch has into the sections'(sandbox) {
    const { sections, items, branches } = dataIn(writeReport(teamRepository(sandbox)));
    const lists = Object.entries(sections).map(([name, { shown }]) => [name, shown.join(' ')]);
    assert.deepEqual(Object.fromEntries(lists), {
      blocked: 'red first',
      risks: '',
      questions: 'fee',
      active: 'parser',
      next: 'end#next:1 docs',
      hidden: 'lost',
      decisions: 'hooks',
      pastDecisions: 'polling',
    });
    const item = (wanted) => items.find(({ ref }) => ref === wanted);
    assert.deepEqual(item('fee').answers, [{ ref: 'answer', branches: ['feature'] }]);
    assert.equal(item('polling').closedBy, 'hooks');
    assert.deepEqual(
      branches.shown.map(({ name, state, sessions }) => [name, state, sessions.shown]),
      [
        ['feature', 'open', []],
        ['old', 'abandoned', []],
        ['main', 'open', [{ agent: 'codex', start: item('start').time, end: item('end').time }]],
      ],
    );
  },

  'counts each item as opened and as closed in the week that it happened'({ home }) {
    const on = (day) => ({ ts: `2026-${day}T12:00:00Z` });
    home.event('a', { ...on('01-05'), next_actions: ['one', 'two'] });
    home.event('b', { ...on('01-11'), type: 'todo', git: { branch: 'old' } });
    home.event('c', { ...on('01-12'), type: 'status', resolves: ['a#next:1'] });
    home.event('d', {
      ...on('03-30'),
      type: 'status',
      git: { branch: 'old' },
      context_status: 'closed',
    });
    const { unit, periods } = dataIn(home.cli('report', '--out', 'r.html').trim()).flow;
    const busy = periods.filter(({ opened, closed, hidden }) => opened + closed + hidden > 0);
    assert.deepEqual([unit, periods.length], ['week', 13]);
    assert.deepEqual(busy, [
      { start: Date.parse('2026-01-05'), opened: 4, closed: 0, hidden: 0, open: 4 },
      { start: Date.parse('2026-01-12'), opened: 0, closed: 1, hidden: 0, open: 3 },
      { start: Date.parse('2026-03-30'), opened: 0, closed: 0, hidden: 1, open: 2 },
    ]);
  },

  'writes into the git directory by default, from the installed runtime too'(sandbox) {
    const repo = sandbox.installed();
    const path = repo.git('handoff', 'report').trim();
    assert.equal(path, repo.path('.git/handoff-hooks-cache/handoff-report.html'));
    assert.deepEqual(dataIn(path).sections.blocked.shown, ['first']);
    repo.assertClean();
  },

  'uses a private temporary folder where the git directory is not to be written'(sandbox) {
    const repo = sandbox.installed().with({ TMPDIR: sandbox.folder });
    const paths = [repo.with({ HANDOFF_READONLY: '1' }).cli('report').trim()];
    // Unlike a missing permission, this stops root too.
    repo.sh('rm -rf .git/handoff-hooks-cache; touch .git/handoff-hooks-cache');
    paths.push(repo.cli('report').trim());
    for (const path of paths) {
      assert.ok(path.startsWith(`${sandbox.folder}/handoff-report-`), path);
      assert.equal(statSync(path.replace(/[^/]+$/, '')).mode & 0o077, 0);
      assert.equal(dataIn(path).events.total, 1);
    }
    repo.assertClean();
  },

  'refuses an --out that would do harm'(sandbox) {
    const repo = sandbox.installed();
    symlinkSync(repo.path('app.txt'), sandbox.home.path('link.html'));
    symlinkSync(repo.path('.handoff'), sandbox.home.path('linked'));
    repo.sh('mkfifo ../pipe');
    const reasons = {
      '../link.html': /symbolic link/,
      '..': /is a folder/,
      'new/': /is a folder/,
      '../pipe': /no ordinary file/,
      [batchOf('first')]: /belongs to the journal/,
      '../linked/config.json': /belongs to the journal/,
      'HANDOFF.md': /belongs to the journal/,
      '.git/config': /belongs to git/,
    };
    for (const [out, reason] of Object.entries(reasons))
      repo.tryCli('report', '--out', out).exits(2, reason);
    const readOnly = repo.with({ HANDOFF_READONLY: '1' });
    readOnly.tryCli('report', '--out', 'report.html').exits(2, /HANDOFF_READONLY/);
    assert.equal(writeReport(readOnly), sandbox.home.path('report.html'));
    repo.assertClean();
  },

  async 'takes --out from where the caller stands, in the library too'(sandbox) {
    const repo = sandbox.installed();
    repo.write('src/a.txt', '');
    const printed = repo.in('src').git('handoff', 'report', '--out', 'out/a.html');
    assert.equal(printed, `${repo.path('src/out/a.html')}\n`);
    const result = await report(repo.path('src'), { out: 'b.html' }, { now: () => new Date(5) });
    assert.deepEqual(result, { path: repo.path('src/b.html'), events: 1, findings: [] });
    assert.equal(dataIn(result.path).writtenAt, 5);
  },

  'masks a secret wherever it stands, also where shortening would cut it'(sandbox) {
    const repo = sandbox.installed();
    const tokenOf = (letter) => TOKEN.replaceAll('a', letter);
    repo.event('fields', { files: [TOKEN], tags: [TOKEN], next_actions: [TOKEN], details: TOKEN });
    repo.event('cut', { summary: `${'word '.repeat(76)}${tokenOf('d')}` });
    repo.event('split', { summary: tokenOf('e').replace('_', '_\u200b') });
    repo.event('names', { agent: { name: tokenOf('f') }, git: { branch: tokenOf('g') } });
    repo.event(tokenOf('h'));
    repo.event('typed', { type: tokenOf('k') });
    repo.event('labelled', { summary: 'Log in with Kx9mQ2vLp7Zw', password: 'Kx9mQ2vLp7Zw' });
    repo.write(HISTORY, `2026-03-01 00:05  spec-verify  ${tokenOf('i')}\n`);
    repo.write(tasksOf('one'), `- [ ] 1.1 use ${tokenOf('j')}\n`);
    const file = writeReport(repo);
    assert.doesNotMatch(readFileSync(file, 'utf8'), /ghp_|1B2c3|Kx9mQ2/i);
    assert.equal(dataIn(file).changes.shown[0].nextTask, '1.1 use ****');
    assert.equal(dataIn(file).sections.blocked.total, 7);
  },

  'leaves an allowed value as it is'(sandbox) {
    const repo = sandbox.installed();
    repo.write(
      '.handoff/config.json',
      JSON.stringify({ version: 1, hooks: { allowSecrets: [TOKEN] } }),
    );
    repo.event('allowed', { summary: TOKEN });
    assert.equal(dataIn(writeReport(repo)).items[0].summary, TOKEN);
  },

  'shortens details before it leaves out an item'(sandbox) {
    const repo = sandbox.installed();
    repo.event('huge', { details: 'word '.repeat(200_000) });
    for (let n = 0; n < 200; n++)
      repo.event(`e${n}`, { details: '< '.repeat(5000) + '<'.repeat(n) });
    for (let n = 0; n < 50; n++) repo.event(`q${n}`, { details: '<'.repeat(9000) });
    const file = writeReport(repo);
    assert.ok(statSync(file).size < FIVE_MB);
    assert.equal(dataIn(file).items.filter(({ isCut }) => isCut).length, 251);
  },

  'stays under 5 MB by leaving out the least urgent'(sandbox) {
    const repo = sandbox.installed();
    const next_actions = Array.from({ length: 20 }, (_, n) => `${n} ${'<'.repeat(400)}`);
    const events = Array.from({ length: 200 }, (_, n) =>
      event(`e${n}`, { next_actions, priority: n === 0 ? 0 : 2 }),
    );
    repo.write(batchOf('many'), linesOf(events));
    const file = writeReport(repo);
    const { shown, total } = dataIn(file).sections.blocked;
    assert.ok(statSync(file).size < FIVE_MB);
    assert.deepEqual([shown[0], shown.length < total, total], ['e0', true, 201]);
  },

  'sees what is added after an earlier report, in any month'(sandbox) {
    const repo = sandbox.installed();
    writeReport(repo);
    repo.event('second', { path: batchOf('first') });
    repo.event('fix', {
      path: '.handoff/events/2026-04/a.jsonl',
      type: 'change',
      resolves: ['first'],
    });
    const { sections, items } = dataIn(writeReport(repo));
    assert.deepEqual([sections.blocked.shown, items.at(-1).closedBy], [['second'], 'fix']);
  },

  'counts what is archived'(sandbox) {
    const repo = sandbox.installed();
    repo.event('old', { path: '.handoff/archive/2026-01/a.jsonl', status: 'done' });
    assert.deepEqual(dataIn(writeReport(repo)).events, { total: 1, shown: 1, archived: 1 });
  },
});
