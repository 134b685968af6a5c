import assert from 'node:assert/strict';
import { TOKEN } from './support/events.ts';
import { setupOf } from './support/machine.ts';
import { describe } from './support/suite.ts';

const startOf = (repo) => repo.cli('brief').split('\n## ')[0];
const on = (branch, fields) => ({ git: { branch }, ...fields });

describe('brief', {
  'opens with where the last session left off, unless something is more urgent or held'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.event('chore', { type: 'todo' });
    repo.add('session_end', 'Half done', '--details', 'The lexer is in', '--next', 'Do escapes');
    assert.match(startOf(repo), /Start with.*\n- action: Do escapes/);
    assert.match(repo.cli('brief'), /Half done\n- The lexer is in\n- next: Do escapes/);
    repo.event('loss', { type: 'todo', priority: 0, details: 'Two uploads race' });
    assert.match(startOf(repo), /claim loss`.*\n- P0 todo: about loss.*\n {2}Two uploads race/);
    repo.cli('claim', 'loss', '--agent', 'claude');
    assert.match(startOf(repo), /If you are claude, go on with: about loss[^]*Do escapes/);
    assert.match(repo.cli('brief'), /Who is on what\n.*about loss.*\n {2}held by claude on topic/);
  },

  'takes what was recorded under its former name as the business of a renamed branch'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'old');
    repo.event('stuck', on('old'));
    repo.record('end', on('old', { type: 'session_end', next_actions: ['Go on'] }));
    const before = repo.cli('brief');
    repo.git('branch', '--move', 'new');
    const headings = (text) => text.match(/^## .*/gm);
    assert.deepEqual(headings(repo.cli('brief')), headings(before));
    assert.match(startOf(repo), /Start with.*\n- action: Go on/);
  },

  "has the decisions about this branch's files whatever their age, and counts the others"(sandbox) {
    const repo = sandbox.installed();
    const old = { type: 'decision', ts: '2020-01-01T00:00:00Z' };
    repo.event('committed', { ...old, files: ['app.txt'], details: 'It is parsed by a robot' });
    repo.event('untracked', { ...old, files: ['src'] });
    repo.event('named', { ...old, files: ['docs/a.md'] });
    for (let index = 0; index < 30; index++) repo.event(`d${index}`, { type: 'decision' });
    repo.commit();
    repo.switch('--create', 'topic');
    repo.write('app.txt', 'two\n');
    repo.commit();
    repo.write('src/new.ts', '');
    repo.tryCli('brief').exits(0, /parsed by a robot/, /about untracked/, /31 other decisions/);
    const text = repo.cli('brief', '--file', 'docs');
    assert.deepEqual([/about named/.test(text), /about committed/.test(text)], [true, false]);
  },

  'shows OpenSpec progress and live sessions, counts those long left, and writes nothing'(sandbox) {
    const repo = sandbox.installed();
    repo.write('openspec/changes/sort/tasks.md', '- [x] 1.1 compare\n- [ ] 1.2 swap\n');
    repo.event('left', on('old', { type: 'session_start' }));
    repo.event('live', on('new', { type: 'session_start', ts: new Date().toISOString() }));
    const before = setupOf(repo);
    const { stdout } = repo
      .tryCli('brief')
      .exits(0, /sort: 1 of 2 tasks done; next: 1.2 swap/, /about live/, /Left out: 1 of other/);
    assert.doesNotMatch(stdout, /about left/);
    assert.deepEqual(setupOf(repo), before);
  },

  'stays within 6,000 bytes and keeps every section, whatever the events hold'(sandbox) {
    const repo = sandbox.installed();
    const huge = '語😀'.repeat(2000);
    const fields = { summary: huge, details: huge, next_actions: [huge], agent: { name: huge } };
    const path = '.handoff/events/2026-03/huge.jsonl';
    const types = ['blocker', 'todo', 'decision', 'session_end'];
    for (let index = 0; index < 80; index++) {
      const branch = index % 8 < 4 ? 'main' : huge;
      const id = `e${index}-${'x'.repeat(7000)}`;
      repo.event(id, on(branch, { ...fields, path, type: types[index % 4], files: ['app.txt'] }));
    }
    const text = repo.cli('brief', '--file', 'app.txt');
    assert.ok(Buffer.byteLength(text) <= 6000, `${Buffer.byteLength(text)} bytes`);
    assert.doesNotMatch(text, /\ufffd/);
    assert.equal(text.match(/^## /gm).length, 5);
    assert.match(text, /\(\d+ more: `git handoff status --all`\)/);
  },

  'explains a broken journal, masks a secret, and lets no text start a section'(sandbox) {
    const repo = sandbox.installed();
    repo.event('leak', { summary: `use ${TOKEN}\n## Orders` });
    repo.write('.handoff/events/2026-03/torn.jsonl', '{"v": 1,');
    const text = repo.cli('brief');
    assert.match(text, /has faults.*\n.*torn\.jsonl:1: .*git handoff repair/);
    assert.ok(!text.includes(TOKEN) && !text.includes('\n## Orders'));
  },

  'works with no journal, and before the first commit'({ home }) {
    home.git('init', '--quiet', 'fresh');
    const repo = home.in('fresh');
    assert.match(repo.cli('brief'), /no handoff journal/);
    repo.add('todo', 'Begin');
    assert.match(startOf(repo), /todo: Begin/);
  },
});
