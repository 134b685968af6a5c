import assert from 'node:assert/strict';
import { instantOf } from '../src/journal/timestamp.ts';
import { isFresh } from '../src/render/freshness.ts';
import { helperRenderLooksEdited } from '../src/render/helper-render.ts';
import { batchOf, summariesOf } from './support/checkout.ts';
import { event, eventLine } from './support/events.ts';
import { helperRender } from './support/helper-render.ts';
import { journalOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

const LONG_AGO = '2020-01-01T00:00:00Z';
const blockers = (count) => Array.from({ length: count }, (_, index) => event(`b${index}`));

describe('what the Python helper accepts', {
  'a limit of 0 lists no recent event, in the config and as a flag'(sandbox) {
    const repo = sandbox.installed();
    const noneListed = /## Recent event journal\n\n(?!- )/;
    assert.match(repo.cli('render', '--stdout', '--limit', '0'), noneListed);
    assert.equal(repo.cli('tail', '--limit', '0'), '');
    repo.write('.handoff/config.json', '{"version": 1, "max_recent_events_in_markdown": 0}');
    repo.record('second');
    repo.assertSettled();
    assert.match(repo.read('HANDOFF.md'), noneListed);
  },

  "a null model and a time without seconds are valid, but a team's own schema still holds"(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.record('loose', { ts: '2026-03-01T10:00Z', agent: { name: 'codex', model: null } });
    repo.cli('validate');
    repo.write('.handoff/schema.json', '{"title": "HandoffEvent", "required": ["tags"]}');
    repo.tryCli('validate').exits(1, /lacks "tags"/);
  },

  'commands use the nearest journal, and see its other branches'(sandbox) {
    const repo = sandbox.bare();
    repo.write('pkg/src/a.ts', '');
    repo.write('pkg/.handoff/config.json', '{"version": 1}');
    const below = repo.in('pkg/src');
    below.add('todo', 'inner', '--file', 'src/a.ts');
    repo.commit();
    repo.switch('--create', 'topic');
    const { id } = below.add('question', 'asked');
    repo.commit();
    repo.switch('main');
    assert.deepEqual(summariesOf(below.status('--all').blockers), ['asked']);
    assert.deepEqual(summariesOf(below.json('search', '--file', 'a.ts')), ['inner']);
    below.add('decision', 'answered', '--resolve', id);
    assert.equal(below.json('claim', '--agent', 'a').summary, 'inner');
    below.cli('validate');
    assert.deepEqual([below.status('--all').blockers, repo.has('.handoff')], [[], false]);
  },

  'spaces around an id, NaN and a summary of U+FEFF all read'(sandbox) {
    const repo = sandbox.installed();
    repo.event('padded', { id: ' padded ' });
    repo.event('unseen', { summary: '\ufeff' });
    repo.write(batchOf('score'), eventLine('score', { score: 0 }).replace(':0}', ':NaN}'));
    repo.commit();
    assert.equal(repo.status().blockers.length, 4);
    repo.add('change', 'done', '--resolve', 'padded,score');
    assert.equal(repo.json('show', 'padded').state, 'closed');
    assert.deepEqual(summariesOf(repo.json('search', 'score')), ['about score']);
  },

  "each of Python's forms of a time gives the same instant"() {
    const forms = [
      '2026-07-05 14:30:00Z',
      '2026-07-05T14:30Z',
      '20260705T143000+0000',
      '2026-07-05T16:30:00,000000999+02',
      '2026-07-05T14:30:30+00:00:30',
      '2026-W27-7T14:30:00Z',
      ' 2026-07-05T14:30:00Z ',
    ];
    for (const ts of forms) assert.equal(instantOf(ts), Date.UTC(2026, 6, 5, 14, 30) * 1000, ts);
    for (const ts of ['2026-07-05', '2026-07-05T14:30:00', '2026-02-30T14:30Z'])
      assert.equal(instantOf(ts), undefined, ts);
  },
});

describe('what the Python helper refuses', {
  'repair mends each cause, and the result can be pushed over the published events'(sandbox) {
    const repo = sandbox.publish();
    repo.event('case', { type: 'status', context_status: 'Active' });
    repo.event('time', { ts: '2026-03-01t10:00:00z' });
    repo.event('blank', { details: '\u001c', tags: ['\u0085'] });
    repo.write(batchOf('version'), eventLine('version').replace('"v":1', '"v":1.0'));
    for (const file of ['.handoff/config.json', '.handoff/schema.json'])
      repo.write(file, `\ufeff${repo.read(file)}`);
    repo.commit();
    repo.git('push');
    repo.tryCli('validate').exits(0, /0 faults, 7 warnings/);

    repo.cli('repair');
    repo.tryCli('validate').exits(0, /0 faults, 0 warnings/);
    const stored = (id) => repo.read(batchOf(id));
    assert.match(stored('case'), /"context_status":"active"/);
    assert.match(stored('time'), /2026-03-01T10:00:00Z/);
    assert.match(stored('version'), /^\{"v":1,/);
    assert.deepEqual(JSON.parse(stored('blank')).tags, ['\ufffd']);
    repo.commit();
    repo.git('push');
  },

  'a fraction under the key "v" of another field is no cause'(sandbox) {
    const repo = sandbox.installed();
    repo.record('measured', { velocity: { v: 1.5 } });
    repo.tryCli('validate').exits(0, /0 warnings/);
  },

  'add writes no value that is blank to Python'(sandbox) {
    const repo = sandbox.installed();
    repo.tryAdd('todo', 'x', '--next', '\u001f').exits(2, /must not be blank/);
    repo.assertClean();
  },

  'resolving an archived event copies it back, so that no reference leaves the events folder'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.record('old-change', { type: 'change', ts: LONG_AGO });
    repo.cli('archive', '--before', '2021-01');
    repo.commit();
    assert.equal(repo.ids(), 'first');
    repo.tryAdd('change', 'undone', '--supersede', 'old-').exits(0, /copied in 1 event/);
    assert.match(repo.ids(), /old-change/);
    repo.commit();
    repo.tryCli('validate').exits(0, /0 faults, 0 warnings/);
    assert.equal(repo.json('search', 'old-change').length, 1);
  },
});

describe("the Python helper's render", {
  'is fresh whatever its limit and line endings'() {
    const events = [
      ...blockers(25),
      event('t', { type: 'todo', files: ['a'], next_actions: ['go'] }),
    ];
    for (const limit of [0, 5, 20, 40])
      assert.ok(isFresh(helperRender(events, { limit }), journalOf(events)), `limit ${limit}`);
    assert.ok(isFresh(helperRender(events).replaceAll('\n', '\r\n'), journalOf(events)));
  },

  'is stale if any one list differs from the journal'() {
    const events = blockers(25);
    const differences = [
      { type: 'decision' },
      { type: 'plan' },
      { type: 'validation' },
      { type: 'change', resolves: ['b24'] },
      { type: 'change', next_actions: ['go'] },
      { type: 'change', files: ['a.ts'] },
      { type: 'change', git: { branch: 'other' } },
      { type: 'change', ts: events[20].ts.replace('.000', '.500') },
    ];
    for (const fields of differences) {
      const more = [...events, event('extra', { ts: LONG_AGO, ...fields })];
      assert.ok(!isFresh(helperRender(events), journalOf(more)), JSON.stringify(fields));
      assert.ok(!isFresh(helperRender(more), journalOf(events)), JSON.stringify(fields));
    }
  },

  'is stale once the words of an item or an action were changed'() {
    const events = [event('a', { next_actions: ['ask ops'] })];
    for (const words of ['about a', 'ask ops'])
      assert.ok(!isFresh(helperRender(events).replaceAll(words, 'other'), journalOf(events)));
  },

  'never reads as edited while it is untouched, whatever the summaries hold'() {
    const summaries = [
      'two\nlines\n\n- and a list',
      'Fixed it (`a.ts`)\nand more',
      'Fixed:\n- `src/a.ts` [x] parser',
      'notes\n## Active work\nnone\n## Recent event journal\nnone',
      'a\u2028b',
    ];
    for (const summary of summaries) {
      const events = [event('a', { summary, next_actions: [summary], files: ['a\u2028b'] })];
      assert.ok(!helperRenderLooksEdited(helperRender(events)), summary);
      assert.ok(isFresh(helperRender(events), journalOf(events)), summary);
    }
  },

  'reads as edited with a note below the latest state'() {
    const text = helperRender([event('a')]).replace('\n## Active work', '\nAsk ops first.\n$&');
    assert.ok(helperRenderLooksEdited(text));
  },

  'is replaced in silence if untouched, and saved with a word if edited'(sandbox) {
    const repo = sandbox.installed();
    const text = helperRender(repo.events());
    repo.write('HANDOFF.md', text);
    assert.doesNotMatch(repo.tryAdd('todo', 'x', '--render').exits(0).output, /edited/);
    repo.write('HANDOFF.md', text.replace('## Next actions', 'Ask ops first.\n\n$&'));
    repo.tryAdd('todo', 'y', '--render').exits(0, /edited by hand; that version is saved/);
  },
});
