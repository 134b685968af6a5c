import assert from 'node:assert/strict';
import { summariesOf } from './support/checkout.ts';
import { describe } from './support/suite.ts';

describe('the state across branches', {
  'an item stays open here until this checkout closes it, and quotes the branch that has'(sandbox) {
    const repo = sandbox.installed();
    repo.event('job', { type: 'todo', next_actions: ['ask'] });
    repo.commit();
    repo.switch('--create', 'attempt');
    repo.add('validation', 'Fixed by a retry', '--resolve', 'first,job#next:1');
    repo.commit();
    repo.switch('main');
    const { blockers, actions, work } = repo.status('--all');
    assert.deepEqual(
      [blockers, actions, work].map(([item]) => item.resolvedOn),
      [['attempt'], ['attempt'], undefined],
    );
    repo.tryCli('status', '--all').exits(0, /resolved on attempt by codex.*Fixed by a retry/);
    assert.equal(repo.json('show', 'first', '--all').state, 'open');
  },

  "a branch that is built on another cannot close that one's items for it"(sandbox) {
    const repo = sandbox.diverged();
    repo.switch('--create', 'stacked', 'feature');
    repo.record('fix', { type: 'change', resolves: ['f1'] });
    repo.switch('main');
    const item = repo.status('--all').blockers.find(({ ref }) => ref === 'f1');
    assert.deepEqual(item.resolvedOn, ['stacked']);
  },

  'a pushed question is answered from the trunk, the asker sees it, and a host merges the two'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.cli('install', '--trunk', 'main');
    repo.commit();
    sandbox.publish(repo);
    const asker = sandbox.clone('asker');
    asker.switch('--create', 'topic');
    const { id } = asker.add('question', 'Which database?');
    asker.add('question', 'Which queue?');
    asker.commit();
    asker.git('push', 'origin', 'topic');

    repo.git('fetch');
    assert.deepEqual(repo.json('show', id.slice(0, 6)).branches, ['topic']);
    repo.add('decision', 'Use Postgres', '--details', 'We run it already', '--resolve', id);
    repo.commit();
    repo.git('push');
    asker.git('fetch');
    assert.match(asker.cli('brief'), /Which database\?.*\n.*Use Postgres.*\n.*We run it already/);

    asker.add('question', 'Which region?');
    asker.commit();
    asker.git('push', 'origin', 'topic');
    const host = sandbox.clone('host', { install: false });
    host.write('.git/info/attributes', '* merge=text\n');
    host.git('merge', 'origin/topic');
    host.cli('validate');
    assert.deepEqual(summariesOf(host.status().blockers), [
      'Which region?',
      'Which queue?',
      'about first',
    ]);
  },

  "a sibling worktree's uncommitted item can be resolved, and is there once after the merge"(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.git('worktree', 'add', '--quiet', '-b', 'side', '../side');
    const side = repo.in('../side');
    const { id } = side.add('question', 'May I?');
    repo.add('decision', 'Yes', '--resolve', id);
    repo.commit();
    side.add('question', 'And this?');
    side.commit();
    repo.git('merge', 'side');
    repo.cli('validate');
    assert.deepEqual(summariesOf(repo.status().blockers), ['And this?', 'about first']);
  },

  "resolving another branch's action also resolves those with the same text"(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    for (const id of ['older', 'newer'])
      repo.record(id, { type: 'change', git: { branch: 'topic' }, next_actions: ['Ask ops'] });
    repo.switch('main');
    repo.add('change', 'Asked', '--resolve', 'newer#next:1');
    assert.deepEqual(repo.status('--all').actions, []);
    assert.match(repo.cli('show', 'older'), /\[x\] Ask ops +older#next:1, closed by [0-9a-f]{8}/);
    repo.commit();
    repo.tryCli('validate').exits(0, /0 faults, 0 warnings/);
  },

  'a picked fix warns at most once, and the next add brings its target along'(sandbox) {
    const repo = sandbox.publish();
    repo.git('branch', 'release');
    repo.record('bug-1');
    repo.write('app.txt', 'fixed\n');
    repo.record('fix', { type: 'change', resolves: ['bug-1'] });
    repo.switch('release');
    const outcomes = [repo.tryGit('cherry-pick', 'main'), repo.tryCli('status')];
    outcomes.push(repo.record('next'), repo.tryGit('push', 'origin', 'release'));
    const output = outcomes.map((outcome) => outcome.exits(0).output).join('');
    assert.ok(output.split('unknown reference').length <= 2, output);
    repo.add('status', 'released');
    repo.commit();
    repo.tryCli('validate').exits(0, /0 faults, 0 warnings/);
  },
});
