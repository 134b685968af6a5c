import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { CLI, summariesOf } from './support/checkout.ts';
import { runs } from './support/events.ts';
import { CAN_MOUNT } from './support/machine.ts';
import { describe, onlyIf } from './support/suite.ts';

const claim = (repo, agent, ...args) => repo.tryCli('claim', ...args, '--agent', agent);
const holderIn = (repo) => repo.status('--all').work.find(({ ref }) => ref === 'task').claim?.agent;

function withTask(sandbox) {
  const repo = sandbox.installed();
  repo.record('task', { type: 'todo' });
  return repo;
}

function worktreeOf(repo, name) {
  repo.git('worktree', 'add', '--quiet', '-b', name, `../${name}`);
  return repo.in(`../${name}`);
}

describe('priorities', {
  'every list has the most urgent first, so no cap drops it, and actions inherit'(sandbox) {
    const repo = sandbox.installed();
    const urgent = { priority: 0, ts: '2020-01-01T00:00:00Z', next_actions: ['urgent step'] };
    const types = ['todo', 'decision', 'validation'];
    for (const type of types) repo.event(`urgent-${type}`, { type, ...urgent });
    for (let index = 0; index < 60; index++)
      repo.event(`e${index}`, { type: types[index % 3], next_actions: [`step ${index}`] });
    const { work, decisions, validations, actions } = repo.status();
    for (const [first, second] of [work, decisions, validations, actions]) {
      assert.deepEqual([first.priority, second.priority], [0, 2]);
      for (const command of [['status'], ['render', '--stdout']])
        assert.ok(repo.cli(...command).includes(first.summary));
    }
    assert.match(repo.cli('status'), /^.*\n\nMost urgent\n.*urgent-todo.*codex, \d+ days ago/);
  },

  'a stored event that uses the new fields in another way stays valid'(sandbox) {
    const repo = sandbox.installed();
    repo.event('a', { priority: 'high', claim: 'insurance', routine: 'daily' });
    repo.record('b', { priority: 7, claim: { takes: 3, ends: 'soon' } });
    repo.cli('validate');
    for (const item of repo.status().blockers)
      assert.deepEqual([item.priority, item.claim], [2, undefined]);
  },
});

describe('claims', {
  'without a reference it hands out the most urgent todo, oldest first'(sandbox) {
    const repo = sandbox.installed();
    for (const [id, priority] of Object.entries({ old: 2, new: 2, minor: 4, urgent: 1 }))
      repo.event(id, { type: 'todo', priority });
    const taken = ['a', 'b', 'c', 'd'].map((agent) => repo.json('claim', '--agent', agent).ref);
    assert.deepEqual(taken, ['urgent', 'old', 'new', 'minor']);
    claim(repo, 'e').exits(2, /every open todo is held/);
  },

  'the holder is named, may claim again, and alone may release without --force'(sandbox) {
    const repo = withTask(sandbox);
    claim(repo, 'codex', 'task').exits(0);
    repo.commit();
    assert.match(repo.read('HANDOFF.md'), /about task.*held by codex on `main`/);
    claim(repo, 'codex', 'task').exits(0);
    claim(repo, 'claude', 'task').exits(2, /held by codex on main/);
    claim(repo, 'claude', '--release', 'task').exits(2, /held by codex/);
    repo.assertClean();
    claim(repo, 'claude', '--force', 'task').exits(0);
    assert.equal(holderIn(repo), 'claude');
    claim(repo, 'claude', '--release', 'task').exits(0);
    assert.equal(holderIn(repo), undefined);
  },

  "it ends with the holder's own session, on whichever branch, or with its context"(sandbox) {
    const repo = withTask(sandbox);
    claim(repo, 'codex', 'task', '--session', 's1').exits(0);
    repo.add('session_end', 'another session', '--session', 's2');
    assert.equal(holderIn(repo), 'codex');
    repo.switch('--create', 'topic');
    repo.add('session_end', 'this one', '--session', 's1');
    assert.equal(holderIn(repo), undefined);

    claim(worktreeOf(repo, 'side'), 'claude', 'task').exits(0);
    assert.equal(holderIn(repo), 'claude');
    repo.cli('close', 'side', '--as', 'abandoned', '--agent', 'a');
    assert.equal(holderIn(repo), undefined);
  },

  'a fetched claim counts, two that were made unseen both show, and an old one is marked'(sandbox) {
    const repo = sandbox.publish(withTask(sandbox));
    const other = sandbox.clone('other');
    other.switch('--create', 'topic');
    other.record('held', { type: 'status', git: { branch: 'topic' }, claim: { takes: 'task' } });
    other.git('push', 'origin', 'topic');
    claim(repo, 'claude', 'task').exits(0);
    repo.git('fetch');
    const [{ claims }] = repo.status('--all').work;
    assert.deepEqual(
      claims.map(({ agent, context, old }) => [agent, context, old]),
      [
        ['codex', 'topic', true],
        ['claude', 'main', undefined],
      ],
    );
    claim(repo, 'claude', '--release', 'task').exits(0);
    claim(repo, 'claude', 'task').exits(2, /codex on topic \(old claim/);
  },

  "another branch's item and a next action can be claimed"(sandbox) {
    const repo = sandbox.diverged();
    repo.event('plan', { type: 'plan', next_actions: ['one', 'two'] });
    for (const ref of ['f1', 'plan#next:2']) claim(repo, 'codex', ref).exits(0);
    const { blockers, actions } = repo.status('--all');
    const held = [...blockers, ...actions].filter((item) => item.claim);
    assert.deepEqual(summariesOf(held), ['about f1', 'two']);
    repo.cli('validate');
  },

  'it works where .git and the other worktrees are read-only': onlyIf(
    CAN_MOUNT,
    'needs the right to mount',
    (sandbox) => {
      const repo = withTask(sandbox);
      const script = 'mount --bind -o ro ../repo ../repo; git handoff claim task --agent "$0"';
      const claimConfined = (name) =>
        worktreeOf(repo, name).run('unshare', ['--mount', 'sh', '-ec', script, name]);
      claimConfined('one').exits(0);
      claimConfined('two').exits(2, /held by one/);
    },
  ),

  async 'of 16 simultaneous claims in 8 worktrees, each item has one winner'(sandbox) {
    const repo = sandbox.installed();
    const rounds = fc.sample(
      fc.noBias(
        fc.array(fc.record({ delay: fc.nat(60), isNamed: fc.boolean() }), {
          minLength: 16,
          maxLength: 16,
        }),
      ),
      runs(3),
    );
    const worktrees = Array.from({ length: 8 }, (_, index) => worktreeOf(repo, `w${index}`));
    for (const [round, claimants] of rounds.entries()) {
      const ids = [`a-${round}`, `b-${round}`];
      for (const id of ids) repo.event(id, { type: 'todo' });
      const outcomes = await Promise.all(
        claimants.map(async ({ delay, isNamed }, index) => {
          await sleep(delay);
          const ref = isNamed ? [ids[index % 2]] : [];
          const args = [CLI, 'claim', ...ref, '--agent', `agent${index}`, '--json'];
          return worktrees[index % 8].start(process.execPath, args);
        }),
      );
      const won = outcomes.filter(({ exitCode }) => exitCode === 0);
      assert.deepEqual(won.map(({ stdout }) => JSON.parse(stdout).ref).sort(), ids);
      for (const lost of outcomes.filter((outcome) => !won.includes(outcome)))
        assert.match(`${lost.exitCode} ${lost.stderr}`, /^2 .* is held/);
    }
    for (const item of repo.status('--all').work) assert.ok(item.claim && !item.claims);
  },
});

describe('an agent whose name is typed in another case', {
  'releases its claim, and ends it with its session'(sandbox) {
    const repo = withTask(sandbox);
    claim(repo, 'Ann', 'task').exits(0);
    claim(repo, 'ann', '--release', 'task').exits(0);
    claim(repo, 'Ann', 'task').exits(0);
    repo.cli('add', '--type', 'session_end', '--summary', 'bye', '--agent', 'ANN');
    assert.equal(holderIn(repo), undefined);
  },
});
