import assert from 'node:assert/strict';
import { HISTORY } from './support/checkout.ts';
import { created, done, propose, tick, untick } from './support/openspec.ts';
import { describe } from './support/suite.ts';

const { log } = await import('../dist/index.cjs');

function team(sandbox) {
  const repo = sandbox.installed();
  repo.cli('install', '--trunk', 'main');
  repo.commit();
  sandbox.publish(repo);
  const host = sandbox.clone('host', { install: false });
  host.write('.git/info/attributes', '* merge=text\n');
  return { repo, host };
}

/** A branch on which an agent renders, logs and writes a line of its own. */
function pullRequest(repo, name, base = 'main') {
  repo.switch('--create', name, base);
  repo.add('blocker', `from ${name}`);
  repo.cli('render');
  repo.append(HISTORY, `2026-03-01 10:00  spec-verify  PASSED ${name}\n`);
  propose(repo, name);
  repo.commit();
  repo.cli('log', 'spec-verify', `FAILED (${name})`);
  tick(repo, name, 1);
  repo.commit();
  repo.assertClean();
  repo.git('push', 'origin', name);
  return [`PASSED ${name}`, created(name), `FAILED (${name})`, done(name, 1)];
}

describe('trunk mode', {
  async 'two runs of one minute keep their lines with a fold between them, and no copy adds a third'(
    sandbox,
  ) {
    const { repo } = team(sandbox);
    const settings = { env: repo.env, now: () => new Date('2026-03-01T10:00:00Z') };
    for (const branch of ['lower', 'upper']) {
      repo.switch('--create', branch);
      await log(repo.folder, { tag: 'spec-verify', outcome: 'PASSED' }, settings);
      repo.commit();
    }
    repo.switch('main');
    const counts = ['lower', 'upper', 'upper'].map((branch) => {
      repo.sh(`git checkout ${branch} -- .handoff/history; git commit -qm squash`);
      repo.cli('sync', '--commit');
      return repo.outcomes().length;
    });
    assert.deepEqual(counts, [1, 2, 2]);
  },
  async 'a line on the trunk does not hide an equal one that waits in a fragment'(sandbox) {
    const { repo } = team(sandbox);
    const settings = { env: repo.env, now: () => new Date('2026-03-01T10:00:00Z') };
    const pass = () => log(repo.folder, { tag: 'spec-verify', outcome: 'PASSED' }, settings);
    propose(repo, 'c');
    repo.commit();
    repo.switch('--create', 'topic');
    await pass();
    tick(repo, 'c', 1);
    repo.commit();
    repo.sh('git switch -q main; git merge -q topic');
    await pass();
    for (const act of [untick, tick]) {
      act(repo, 'c', 1);
      repo.commit();
    }
    repo.cli('sync');
    const expected = ['PASSED', 'PASSED', created('c'), done('c', 1), done('c', 1)];
    assert.deepEqual(repo.outcomes().sort(), expected);
  },

  'a staged line of an agent goes to one fragment, whatever has moved it there'(sandbox) {
    const { repo } = team(sandbox);
    repo.switch('--create', 'topic');
    const moves = {
      sync: () => repo.cli('sync'),
      abort: () => repo.tryGit('commit', '-am', '').fails(),
    };
    for (const [name, move] of Object.entries(moves)) {
      repo.append(HISTORY, `2026-03-01 10:00  spec-verify  PASSED ${name}\n`);
      repo.git('add', '--all');
      move();
      repo.git('commit', '-m', name);
      assert.equal(repo.git('grep', '-h', `PASSED ${name}`, 'HEAD').split('\n').length, 2, name);
      repo.commit('rest', '--allow-empty');
    }
    assert.equal(repo.cli('history').match(/PASSED/g).length, 2);
  },

  'sync takes the change out of a branch that was begun by mistake on the trunk'(sandbox) {
    const { repo } = team(sandbox);
    repo.record('mistake');
    repo.switch('--create', 'fix');
    repo.git('push', 'origin', 'fix');
    repo.cli('sync', '--commit');
    repo.git('diff', '--quiet', 'origin/main', 'HEAD', '--', 'HANDOFF.md');
    assert.equal(repo.ids('HEAD'), 'first mistake');
  },

  'an ignore rule for other folders named history keeps no line from the commit'(sandbox) {
    const { repo } = team(sandbox);
    repo.write('.git/info/exclude', 'history/\n');
    repo.switch('--create', 'topic');
    repo.append(HISTORY, '2026-03-01 10:00  spec-verify  FAILED (lint)\n');
    repo.cli('sync', '--commit');
    repo.git('grep', '-q', 'FAILED (lint)', 'HEAD', '--', '.handoff/history');
    repo.assertClean();
  },
  'parallel and stacked pull requests merge or squash on a host with no drivers, with syncs in between'(
    sandbox,
  ) {
    const { repo, host } = team(sandbox);
    const expected = [
      pullRequest(repo, 'a'),
      pullRequest(repo, 'stacked', 'a'),
      pullRequest(repo, 'b'),
      pullRequest(repo, 'c'),
    ].flat();
    host.git('fetch');
    for (const [name, how] of [
      ['a', '--squash'],
      ['b', '--no-ff'],
      ['stacked', '--squash'],
      ['c', '--no-ff'],
    ]) {
      host.cli('check', `origin/main..origin/${name}`);
      host.git('merge', how, `origin/${name}`);
      if (how === '--squash') host.commit();
      if (name !== 'stacked') host.cli('sync', '--commit');
    }
    host.assertSettled();
    assert.deepEqual(
      [host.outcomes().sort(), host.sh('ls .handoff/history')],
      [expected.sort(), 'README.md\n'],
    );
    assert.match(host.read('HANDOFF.md'), /`git handoff status` has that branch's own state/);
    assert.match(host.cli('sync', '--commit'), /in sync/);
    host.git('push');
    repo.git('pull', '--no-rebase', 'origin', 'main');
    repo.git('push', 'origin', 'c');
    assert.equal(repo.git('diff', 'origin/main'), '');
  },

  'a fast-forward to an unsynced trunk writes nothing, and history shows the fragments'(sandbox) {
    const { repo } = team(sandbox);
    const expected = pullRequest(repo, 'a');
    repo.switch('main');
    repo.git('merge', 'a');
    repo.assertClean();
    repo.git('push');
    assert.deepEqual(
      JSON.parse(repo.cli('history', '--json')).map(({ outcome }) => outcome),
      expected,
    );
  },

  'aborted, amended and partial commits on a branch leave one line each, in fragments'(sandbox) {
    const { repo } = team(sandbox);
    repo.switch('--create', 'a');
    propose(repo, 'a');
    repo.commit();
    tick(repo, 'a', 1);
    repo.tryGit('commit', '-am', '').fails();
    repo.git('commit', '-am', 'tick');
    tick(repo, 'a', 2);
    repo.git('commit', '--amend', '-m', 'more', '--', 'openspec');
    repo.assertClean();
    assert.deepEqual(
      [JSON.parse(repo.cli('history', '--json')).map(({ outcome }) => outcome), repo.has(HISTORY)],
      [[created('a'), done('a', 1), done('a', 2)], false],
    );
  },

  "a branch's line that equals one of the trunk's is kept, and notes among the fragments are left alone"(
    sandbox,
  ) {
    const { repo } = team(sandbox);
    const line = '2026-03-01 10:00  spec-verify  PASSED\n';
    repo.write('.handoff/history/retro.md', '# Retro\n\nnotes\n');
    for (const branch of ['main', 'a']) {
      repo.switch('-C', branch);
      repo.append(HISTORY, line);
      repo.commit();
    }
    repo.sh('git switch main; git merge a; git handoff sync --commit');
    assert.deepEqual(
      [repo.read(HISTORY), repo.sh('ls .handoff/history')],
      [line + line, 'README.md\nretro.md\n'],
    );
  },

  "concluding a merge keeps the trunk's generated files, and a pick that changes them warns"(
    sandbox,
  ) {
    const { repo } = team(sandbox);
    pullRequest(repo, 'a');
    repo.switch('main');
    repo.record('m1');
    repo.sh('git switch a; git merge --no-commit main');
    repo.add('blocker', 'meanwhile');
    repo.cli('render');
    repo.append(HISTORY, '2026-03-01 10:00  spec-verify  PASSED meanwhile\n');
    repo.commit();
    repo.assertClean();
    assert.equal(repo.git('diff', 'main', '--', 'HANDOFF.md', HISTORY), '');
    assert.match(repo.cli('history'), /PASSED meanwhile/);
    repo.switch('--create', 'release', 'main~1');
    repo.tryGit('cherry-pick', '-x', 'main').exits(0, /only main may change this file/);
  },

  'check fails a branch that changes a generated file, and the fix that it names works'(sandbox) {
    const { repo } = team(sandbox);
    repo.switch('--create', 'a');
    repo.tryAdd('blocker', 'x', '--render').exits(0, /rendered on main only/);
    assert.equal(repo.git('diff', 'HANDOFF.md'), '');
    repo.cli('render');
    repo.append(HISTORY, '2026-03-01 10:00  spec-verify  PASSED\n');
    repo.withoutHooks.commit();
    repo
      .tryCli('check')
      .exits(
        1,
        /HANDOFF\.md:1: only main may change this file; run `git handoff sync --commit`/,
        /HISTORY\.md:1/,
      );
    repo.cli('sync', '--commit');
    repo.cli('check', 'origin/main..HEAD');
    assert.match(repo.cli('history'), /PASSED/);
    repo.assertClean();
  },
});
