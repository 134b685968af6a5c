import assert from 'node:assert/strict';
import { batchPathOf } from '../src/journal/naming.ts';
import { parseBatch } from '../src/journal/parse.ts';
import { applyReferences } from '../src/journal/references.ts';
import { event, eventLine, linesOf } from './support/events.ts';
import { stateOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

const on = (branch, fields) => ({ git: { branch }, ...fields });
const start = (id, agent) => event(id, { type: 'session_start', agent });
const end = (id, agent, fields) => event(id, { type: 'session_end', agent, ...fields });
const faultsOf = (content) =>
  parseBatch('x.jsonl', Buffer.from(content))
    .findings.filter(({ rule }) => rule === 'invalid')
    .map(({ message }) => message)
    .join('\n');

describe('state rules', {
  'types sort into their lists, in any letter case'() {
    const state = stateOf(
      [
        'plan',
        'todo',
        'session_start',
        'Blocker',
        'risk',
        'question',
        'decision',
        'validation',
        'deploy',
      ].map((type) => event(type, { type })),
    );
    assert.deepEqual(state, {
      contexts: ['deploy'],
      work: ['session_start', 'todo', 'plan'],
      blockers: ['question', 'risk', 'Blocker'],
      decisions: ['decision'],
      validations: ['validation'],
      actions: [],
      hiddenBlockers: [],
      hiddenWork: [],
      hiddenActions: [],
    });
  },

  'order is the instant to the microsecond, then the id'() {
    const at = (id, ts) => event(id, { ts });
    const events = [
      at('a', '2026-01-01T00:00:00.000002Z'),
      at('z', '2026-01-01T00:00:00.000001Z'),
      at('b', '2026-01-01T02:00:00.000002+02:00'),
      at('c', '2025-12-31T19:00:01-0500'),
    ];
    assert.deepEqual(stateOf(events).blockers, ['c', 'b', 'a', 'z']);
  },

  'a reference or a closing status closes an event and its actions'() {
    const events = [
      event('a', { next_actions: ['x'] }),
      event('b'),
      event('c', { status: 'CANCELED' }),
      event('d', { status: 'in_progress', resolves: ['a'], supersedes: ['b'] }),
    ];
    assert.deepEqual([stateOf(events).blockers, stateOf(events).actions], [['d'], []]);
  },

  'actions close one by one, and twins show once in each context'() {
    const events = [
      event('a', { next_actions: ['Ship it', 'Test', 'Lint'] }),
      event('b', { next_actions: ['SHIP IT'], resolves: ['a#next:2'] }),
      event('c', on('other', { next_actions: ['ship it'] })),
    ];
    assert.deepEqual(stateOf(events).actions, ['c#next:1', 'b#next:1', 'a#next:3']);
  },

  'a closed context hides work, blockers and actions, but not decisions or validations'() {
    const events = ['todo', 'risk', 'decision', 'validation'].map((type) =>
      event(type, on('x', { type, next_actions: [type] })),
    );
    events.push(event('close', on('x', { type: 'status', context_status: 'merged' })));
    assert.deepEqual(stateOf(events), {
      contexts: [],
      work: [],
      blockers: [],
      actions: [],
      decisions: ['decision'],
      validations: ['validation'],
      hiddenBlockers: ['risk'],
      hiddenWork: ['todo'],
      hiddenActions: ['validation#next:1', 'decision#next:1', 'risk#next:1', 'todo#next:1'],
    });
    const reused = stateOf([...events, event('later', on('x'))]);
    assert.deepEqual([reused.contexts, reused.blockers, reused.work], [['later'], ['later'], []]);
    assert.deepEqual(
      stateOf([...events, event('reopen', on('x', { type: 'status', context_status: 'active' }))])
        .blockers,
      ['risk'],
    );
  },

  'contexts without a branch'() {
    const gits = [
      { detached: true, worktree: 'w', commit: '1' },
      { detached: true, worktree: 'w', commit: '2' },
      { detached: true, commit: '3' },
      { commit: '4' },
      { commit: '5' },
      {},
      undefined,
    ];
    assert.deepEqual(stateOf(gits.map((git, index) => event(`e${index}`, { git }))).contexts, [
      'e6',
      'e4',
      'e2',
      'e1',
    ]);
  },

  'a session end closes one start'() {
    const [a1, a2, a, b] = [
      { name: 'a', session: '1' },
      { name: 'a', session: '2' },
      { name: 'a' },
      { name: 'b' },
    ];
    assert.deepEqual(stateOf([start('s1', a1), start('s2', a2), end('e', a1)]).work, ['s2']);
    assert.deepEqual(
      stateOf([start('s1', a1), start('s2', a2), start('s3', b), end('e', a)]).work,
      ['s3', 's1'],
    );
    assert.deepEqual(stateOf([start('s1', a1), start('s2', a), end('e', a1)]).work, ['s1']);
    assert.deepEqual(
      stateOf([start('s1', a), start('s2', a), end('e', a, { resolves: ['s1'] })]).work,
      ['s2'],
    );
    assert.deepEqual(stateOf([end('e', a), start('s1', a), end('elsewhere', a, on('x'))]).work, [
      's1',
    ]);
  },

  'an end that names two starts is a fault'() {
    const { entries } = parseBatch(
      'x.jsonl',
      Buffer.from(linesOf([start('a'), start('b'), end('e', undefined, { resolves: ['a', 'b'] })])),
    );
    assert.deepEqual(
      applyReferences(entries).ambiguousEnds.map(({ id }) => id),
      ['e'],
    );
  },

  'each fault names its cause'() {
    const cases = [
      [{ v: 2 }, /v must be 1/],
      [{ id: '-x' }, /id must match/],
      [{ summary: undefined }, /lacks "summary"/],
      [{ details: ' ' }, /details must not be blank/],
      [{ ts: '2026-02-30T00:00:00Z' }, /ISO 8601/],
      [{ ts: '2026-02-03T00:00:00' }, /with a zone/],
      [{ tags: 'x' }, /tags must be array/],
      [{ files: [''] }, /files.0 must not be blank/],
      [{ context_status: 'gone' }, /context_status must be one of/],
      [{ resolves: ['x#next:1'] }, /refers to itself/],
      [{ details: 'é'.repeat(2 ** 19) }, /1 MiB/],
      [{ x: JSON.parse('['.repeat(64) + ']'.repeat(64)) }, /64 levels of nesting/],
    ];
    for (const [fields, pattern] of cases) assert.match(faultsOf(eventLine('x', fields)), pattern);
    assert.equal(
      faultsOf(eventLine('x', { type: 'custom', x: JSON.parse('['.repeat(63) + ']'.repeat(63)) })),
      '',
    );
    assert.match(
      faultsOf(Buffer.from(eventLine('x', { summary: 'é' }), 'latin1')),
      /not valid UTF-8/,
    );
    assert.match(faultsOf('null\n'), /must be object/);
  },

  'batch files are named by day, agent, type, branch and commit'() {
    const nameOf = (name, git) =>
      batchPathOf({ ts: '2026-03-31T23:30:00-01:00', type: 'todo', agent: { name }, git }).replace(
        '.handoff/events/2026-04/20260401Z-',
        '',
      );
    assert.equal(
      nameOf(' My  Agent!', { branch: 'a/ü(1)', commit: '0123456789abcdef' }),
      'my-agent-todo-a%2F%C3%BC%281%29-0123456789ab.jsonl',
    );
    assert.equal(
      nameOf('日本', { detached: true, worktree: 'side' }),
      'agent-todo-detached-side-no-commit.jsonl',
    );
    assert.match(
      nameOf('a', { branch: `${'k'.repeat(34)}.-/${'z'.repeat(30)}` }),
      /^a-todo-k{34}~[0-9a-f]{12}-no-commit\.jsonl$/,
    );
  },
});
