import assert from 'node:assert/strict';
import { batchOf, HISTORY } from './support/checkout.ts';
import { helperRender } from './support/helper-render.ts';
import { describe } from './support/suite.ts';

/** Counts Node's starts by standing in for it. */
function watchNode(repo) {
  repo.write(
    '../node',
    `#!/bin/sh\necho "$2" >>"$HOME/starts"\nexec "${process.execPath}" "$@"\n`,
    0o755,
  );
  repo.write('../starts', '');
  repo.write('.git/handoff-hooks/node-path', `${repo.path('../node')}\n`);
  return () => repo.read('../starts').split('\n').filter(Boolean);
}

describe('committing', {
  'a commit carries its own render, silently, with one start of Node; an unrelated one needs none'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    const starts = watchNode(repo);
    repo.write('app.txt', 'two\n');
    assert.equal(repo.commit().output, '');
    assert.deepEqual(starts(), []);
    assert.equal(repo.record('second').output, '');
    assert.deepEqual(starts(), ['hook-pre-commit']);
    repo.git('diff-index', '--quiet', 'HEAD');
    repo.assertSettled();
  },

  'package.json is our business only if it holds our options'(sandbox) {
    const repo = sandbox.installed();
    const starts = watchNode(repo);
    repo.write('package.json', '{"devDependencies": {"handoff-hooks": "1"}}');
    repo.commit();
    assert.deepEqual(starts(), []);
    repo.write('package.json', '{"handoff-hooks": {"trunk": 5}}');
    repo.tryCommit().fails(/package\.json:1: trunk must be/);
  },

  'the hooks make no commit, move no other ref and stash nothing'(sandbox) {
    const repo = sandbox.diverged();
    const history = () => repo.git('reflog', '--all', '--format=%gs').split('\n').length;
    const before = history();
    repo.event('skipped');
    repo.commit('skipped', '--no-verify');
    assert.equal(history(), before + ['HEAD', 'main'].length);
  },

  'the first commit of a repository, and an amend'({ home }) {
    home.git('init', '--quiet', 'new');
    const repo = home.in('new');
    repo.cli('install');
    assert.match(
      repo.git('handoff', 'add', '--type', 'blocker', '--summary', 'x', '--agent', 'a'),
      /-main-no-commit\.jsonl/,
    );
    repo.commit();
    repo.event('more');
    repo.commit('amended', '--amend');
    repo.assertSettled('HEAD');
  },

  'only staged events are rendered, and the others are named'(sandbox) {
    const repo = sandbox.installed();
    repo.event('staged');
    repo.git('add', '.handoff');
    repo.event('loose');
    repo.cli('render');
    repo.tryGit('commit', '-qm', 'x').exits(0, /not staged.*loose\.jsonl/);
    repo.assertFresh('HEAD');
    repo.assertFresh();
    assert.equal(repo.ids('HEAD'), 'first staged');
  },

  'a commit of named paths leaves no phantom change, and leaves other staged work alone'(sandbox) {
    const repo = sandbox.installed();
    repo.event('named');
    repo.write('.handoff/HANDOFF-001.md', 'x');
    repo.write('app.txt', 'staged\n');
    repo.git('add', '--all');
    repo.with({ GIT_LITERAL_PATHSPECS: '1' }).git('commit', '-qm', 'x', '--', '.handoff');
    repo.assertFresh('HEAD');
    assert.equal(repo.git('status', '--porcelain'), 'M  app.txt\n');
  },

  'what a later hook stages into a commit of code is seen by post-commit'(sandbox) {
    const repo = sandbox.installed();
    repo.append('.git/hooks/pre-commit', 'git add .handoff\n');
    for (const [id, flag] of [
      ['plain', '--quiet'],
      ['named', '--only'],
    ]) {
      repo.git('restore', '.');
      repo.event(id);
      repo.append('app.txt', 'more\n');
      repo.git('add', 'app.txt');
      const paths = flag === '--only' ? ['app.txt'] : [];
      repo.tryGit('commit', flag, '-m', 'code', ...paths).exits(0, /HANDOFF\.md was stale/);
    }
  },

  'after --no-verify the working copy is regenerated, even if an aborted commit was approved before'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.event('a');
    repo.tryCommit('').fails(/empty commit message/);
    repo.event('b');
    repo.commit('skipped', '--no-verify').exits(0, /sync --commit.*git restore HANDOFF\.md/);
    repo.assertFresh();
    assert.equal(repo.git('status', '--porcelain'), ' M HANDOFF.md\n');
    repo.write('app.txt', 'staged\n');
    repo.git('add', 'app.txt');
    repo.git('handoff', 'sync', '--commit');
    repo.assertFresh('HEAD');
    assert.equal(repo.git('status', '--porcelain'), 'M  app.txt\n');
  },

  'a new fault blocks; an inherited one warns, wherever it moves'(sandbox) {
    const repo = sandbox.installed();
    repo.write(batchOf('bad'), '{oops}\n');
    repo.tryCommit().fails(/bad\.jsonl:1: not valid JSON/);
    repo.commit('anyway', '--no-verify').exits(0, /bad\.jsonl:1: warning/);
    repo.write(batchOf('bad'), '\n{oops}\n');
    repo.record('fine').exits(0, /bad\.jsonl:2: warning/);
    repo.append(batchOf('bad'), '{oops}\n');
    repo.tryCommit().fails(/bad\.jsonl:3: not valid JSON/);
  },

  'an unknown reference blocks only where it is newly written; a duplicate never does'(sandbox) {
    const repo = sandbox.installed();
    repo.event('typo', { resolves: ['frist'] });
    repo.tryCommit().fails(/unknown reference frist/);
    repo.replace(batchOf('typo'), 'frist', 'first');
    repo.commit();
    repo.remove(batchOf('first'));
    repo.write(batchOf('zcopy'), repo.read(batchOf('typo')));
    repo.commit().exits(0, /warning: unknown reference first/, /warning: event typo repeats/);
  },

  'hand edits are saved, and a hand-written file is left alone'(sandbox) {
    const repo = sandbox.installed();
    repo.append('HANDOFF.md', 'call the bank\n');
    const [, saved] = /saved as (.*)\. Record/.exec(repo.record('a').output);
    assert.match(repo.read(saved), /call the bank/);
    repo.assertSettled();
    repo.write('HANDOFF.md', '# My notes\n');
    repo.record('b').exits(0, /--adopt/);
    assert.equal(repo.git('show', 'HEAD:HANDOFF.md'), '# My notes\n');
    repo.tryCli('render').exits(2, /--adopt/);
  },

  'a fresh render by the Python helper stays, and a stale one is replaced'(sandbox) {
    const repo = sandbox.installed();
    repo.event('a');
    repo.write('HANDOFF.md', helperRender(repo.events()));
    repo.commit();
    assert.equal(repo.git('show', 'HEAD:HANDOFF.md'), helperRender(repo.events()));
    assert.equal(repo.record('b').output, '');
    repo.assertSettled();
  },

  'the render is staged even where git was told to overlook the file'(sandbox) {
    const repo = sandbox.installed();
    for (const flag of ['skip-worktree', 'assume-unchanged']) {
      repo.git('update-index', `--${flag}`, 'HANDOFF.md');
      repo.record(flag);
      repo.assertSettled();
    }
  },

  'a commit that removes .handoff does not bring it back'(sandbox) {
    const repo = sandbox.installed();
    repo.git('rm', '-rq', '.handoff', 'HANDOFF.md');
    repo.write('openspec/changes/x/tasks.md', '- [x] 1 a\n');
    repo.commit();
    assert.doesNotMatch(repo.git('ls-files', '--cached', '--others'), /handoff/i);
  },

  'nothing happens on a branch without .handoff'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--detach', 'HEAD~1');
    const starts = watchNode(repo);
    repo.write('openspec/changes/x/tasks.md', '- [x] 1 a\n');
    repo.commit();
    assert.deepEqual([starts(), repo.has(HISTORY), repo.has('HANDOFF.md')], [[], false, false]);
  },

  'where events are git-ignored, HANDOFF.md is left alone'(sandbox) {
    const repo = sandbox.publish();
    repo.git('rm', '-rq', '--cached', '.handoff/events');
    repo.write('.gitignore', '.handoff/events/\n');
    repo.add('blocker', 'private', '--render');
    const rendered = repo.read('HANDOFF.md');
    repo.commit('keep events local\n\nHandoff-Rewrite: private from now on');
    assert.equal(repo.git('show', 'HEAD:HANDOFF.md'), rendered);
    repo.add('blocker', 'more');
    assert.match(repo.cli('sync', '--commit'), /in sync/);
    assert.equal(repo.tryGit('push', '--quiet').exits(0).output, '');
  },

  'HANDOFF_READONLY still validates, but nothing writes; HANDOFF_HOOKS=0 does neither'(sandbox) {
    const repo = sandbox.installed().with({ HANDOFF_READONLY: '1' });
    const before = repo.read('HANDOFF.md');
    repo.write('.handoff/HANDOFF-001.md', 'x');
    repo.record('a');
    const writers = [
      'init',
      'render',
      'sync',
      'repair',
      'install',
      'uninstall',
      'doctor --fix',
      'log spec-verify PASSED',
      'close main --agent a',
      'archive --before 2027-01',
    ];
    for (const command of writers) repo.tryCli(...command.split(' ')).exits(2, /HANDOFF_READONLY/);
    assert.deepEqual([repo.read('HANDOFF.md'), repo.has(HISTORY)], [before, false]);
    repo.assertClean();
    repo.write(batchOf('bad'), '{oops}\n');
    repo.tryCommit().fails(/bad\.jsonl:1/);
    assert.equal(repo.withoutHooks.commit().output, '');
  },

  'a revert names the events and lines that it removes'(sandbox) {
    const repo = sandbox.installed();
    repo.cli('log', 'spec-verify', 'PASSED at last');
    repo.record('undone');
    repo
      .tryGit('revert', '--no-edit', 'HEAD')
      .exits(0, /removes event undone: about undone/, /removes history line .*PASSED at last/);
    repo.assertSettled();
    repo.tryGit('revert', '--no-edit', 'HEAD~2').exits(0, /removes event first/);
    repo.assertClean();
  },
});
