// pre-commit writes its lines before git makes the commit, and some commits skip it.
import assert from 'node:assert/strict';
import { HISTORY } from './support/checkout.ts';
import { done, propose, tick, untick } from './support/openspec.ts';
import { describe } from './support/suite.ts';

function withAbortedTick(sandbox) {
  const repo = sandbox.installed();
  propose(repo, 'c');
  repo.commit();
  tick(repo, 'c', 1);
  repo.tryGit('commit', '-am', '').fails();
  return repo;
}

/** At the first of two commits that a rebase replays, with the line staged and the tick undone. */
function stoppedWithAbortedTick(sandbox) {
  const repo = sandbox.installed();
  propose(repo, 'c');
  repo.commit();
  sandbox.publish(repo);
  repo.record('edited');
  repo.record('last');
  repo.with({ GIT_SEQUENCE_EDITOR: 'sed -i.orig 1s/pick/edit/' }).git('rebase', '-i', 'HEAD~2');
  tick(repo, 'c', 1);
  repo.tryCommit('').fails();
  untick(repo, 'c', 1);
  repo.git('add', '--all');
  return repo;
}

describe("an aborted commit's line", {
  'goes with its tick, however many commits later, and a committed one stays'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    tick(repo, 'c', 1);
    repo.tryGit('commit', '-am', '').fails();
    untick(repo, 'c', 1);
    repo.git('commit', '--allow-empty', '-m', 'between');
    tick(repo, 'c', 2);
    repo.commit();
    repo.record('later');
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 2)]);
    repo.assertClean();
  },

  'is taken back by sync, and out of the index by a commit of named paths'(sandbox) {
    const repo = withAbortedTick(sandbox);
    untick(repo, 'c', 1);
    assert.doesNotMatch(repo.cli('sync', '--commit'), /committed/);
    repo.assertClean();
    tick(repo, 'c', 1);
    repo.tryGit('commit', '-am', '').fails();
    untick(repo, 'c', 1);
    repo.git('commit', '-qm', 'journal', '.handoff');
    assert.deepEqual(repo.outcomes().slice(1), []);
    repo.assertClean();
  },

  'stays once its tick is committed without it'(sandbox) {
    const repo = withAbortedTick(sandbox);
    repo.git('commit', '-qnm', 'tick', 'openspec');
    assert.equal(repo.commit().output, '');
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 1)]);
  },

  'is taken back after a stay in the stash'(sandbox) {
    const repo = withAbortedTick(sandbox);
    repo.git('stash', '--quiet');
    repo.record('between');
    repo.git('stash', 'pop', '--quiet');
    untick(repo, 'c', 1);
    repo.record('after');
    assert.deepEqual(repo.outcomes().slice(1), []);
    repo.assertClean();
  },

  'is a line like any other once it is committed after a stay in the stash'(sandbox) {
    const repo = withAbortedTick(sandbox);
    repo.git('stash', '--quiet');
    repo.record('between');
    repo.git('stash', 'apply', '--quiet');
    repo.commit();
    assert.match(repo.cli('history'), /task 1\.1 done/);
    untick(repo, 'c', 1);
    repo.git('reset', '--soft', 'HEAD~1');
    repo.commit();
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 1)]);
  },

  'is told by `history` once it is committed without the hooks'(sandbox) {
    const repo = withAbortedTick(sandbox);
    repo.withoutHooks.commit();
    assert.match(repo.cli('history'), /task 1\.1 done/);
  },

  'is taken back in another worktree, to which the stash has brought it'(sandbox) {
    const repo = withAbortedTick(sandbox);
    repo.sh('git stash -q; git worktree add -q ../side; cd ../side; git stash pop -q');
    const side = repo.in('../side');
    untick(side, 'c', 1);
    side.record('after');
    assert.deepEqual(side.outcomes().slice(1), []);
    side.assertClean();
  },

  'is no part of what `history` tells once its tick is gone'(sandbox) {
    const repo = withAbortedTick(sandbox);
    assert.match(repo.cli('history'), /task 1\.1 done/);
    untick(repo, 'c', 1);
    assert.doesNotMatch(repo.cli('history'), /task 1\.1 done/);
  },

  'gives way to one that the agent writes afterwards'(sandbox) {
    const repo = withAbortedTick(sandbox);
    repo.cli('log', 'openspec-apply-change', 'task 1.1 done: in my words');
    repo.commit();
    assert.deepEqual(repo.outcomes().slice(1), ['task 1.1 done: in my words']);
    repo.assertClean();
  },

  'leaves the working copy when the rebase is over, if `--continue` has committed it without its tick'(
    sandbox,
  ) {
    const repo = stoppedWithAbortedTick(sandbox);
    repo.tryGit('rebase', '--continue').exits(0, /no transition needs it.*task 1\.1 done/);
    assert.deepEqual(repo.outcomes().slice(1), []);
    repo.cli('sync', '--commit');
    repo.git('push');
    repo.assertSettled();
  },

  'stays if a later step of that rebase brings its tick'(sandbox) {
    const repo = stoppedWithAbortedTick(sandbox);
    repo.commit('wip', '--no-verify');
    tick(repo, 'c', 1);
    repo.commit();
    assert.doesNotMatch(repo.tryGit('rebase', '--continue').exits(0).output, /transition/);
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 1)]);
    repo.assertClean();
  },

  'is not mistaken for a real one of the same minute, after that rebase was aborted'(sandbox) {
    const repo = stoppedWithAbortedTick(sandbox);
    repo.commit('wip', '--no-verify');
    const history = repo.read(HISTORY);
    repo.git('rebase', '--abort');
    tick(repo, 'c', 1);
    repo.write(HISTORY, history);
    assert.equal(repo.commit('tick', '--no-verify').output, '');
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 1)]);
  },

  'leaves the working copy if a commit that skips pre-commit takes it without its tick'(sandbox) {
    const repo = withAbortedTick(sandbox);
    untick(repo, 'c', 1);
    repo.commit('wip', '--no-verify').exits(0, /no transition needs it.*task 1\.1 done/);
    assert.deepEqual(repo.outcomes().slice(1), []);
    tick(repo, 'c', 2);
    repo.tryGit('commit', '-am', '').fails();
    repo.commit('wip', '--no-verify');
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 2)]);
    repo.assertClean();
  },

  'stays if it is committed ahead of a tick that the working tree has'(sandbox) {
    const repo = withAbortedTick(sandbox);
    assert.equal(repo.tryGit('commit', '-qnm', 'line', '.handoff').exits(0).output, '');
    repo.commit();
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 1)]);
  },
});

describe('a tick that `rebase --continue` commits', {
  'is named at the end, with the command that logs it'(sandbox) {
    const repo = stoppedWithAbortedTick(sandbox);
    repo.git('reset', '--hard');
    tick(repo, 'c', 2);
    repo.git('add', '--all');
    const { output } = repo.tryGit('rebase', '--continue').exits(0, /no history line: task 1\.2/);
    repo.cli(.../`git handoff (sync [^`]+)`/.exec(output)[1].split(' '));
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 2)]);
    repo.assertClean();
  },
});
