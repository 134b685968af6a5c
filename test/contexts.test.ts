import assert from 'node:assert/strict';
import { describe } from './support/suite.ts';

const refs = (items) =>
  items
    .map(({ ref }) => ref)
    .sort()
    .join(' ');

describe('diff, status --all and close', {
  'diff shows what opened and closed, as text, JSON and Markdown'(sandbox) {
    const repo = sandbox.diverged();
    repo.record('fix', { type: 'decision', summary: '<b>', resolves: ['first'] });
    const { opened, closed } = JSON.parse(repo.cli('diff', 'HEAD~1', 'HEAD', '--json'));
    assert.deepEqual([refs(opened), refs(closed)], ['fix', 'first']);
    assert.match(
      repo.cli('diff', 'HEAD~1', '--markdown'),
      /### Opened\n\n- \*\*decision\*\* \\<b\\>.*\n\n### Closed\n\n.*about first/,
    );
    assert.equal(
      repo.cli('diff', 'main...feature'),
      [3, 2, 1].map((number) => `opened blocker: about f${number} [main]\n`).join(''),
    );
  },

  'status --all adds unmerged branches and sibling worktrees, and flags a shared file'(sandbox) {
    const repo = sandbox.diverged();
    repo.git('revert', '--no-edit', 'HEAD');
    repo.git('worktree', 'add', '--quiet', '--detach', '../side', 'main~1');
    repo.sh('git switch --orphan unrelated');
    repo.withoutHooks.record('orphan');
    repo.switch('main');
    repo.git('worktree', 'add', '--quiet', '../gone');
    repo.remove('../gone');
    const side = repo.in('../side');
    side.withoutHooks.record('detached', { resolves: ['f1'] });
    side.event('loose', { type: 'todo', git: { branch: 'side' }, files: ['./src/a.ts', 'b.ts'] });
    repo.event('mine', { type: 'plan', files: ['src/a.ts'] });
    const { blockers, overlaps } = repo.status('--all');
    assert.deepEqual(
      [refs(blockers), overlaps],
      ['detached f1 f2 f3 first orphan', [{ file: 'src/a.ts', contexts: ['main', 'side'] }]],
    );
    assert.match(
      side.git('handoff', 'status', '--all'),
      /two contexts work on\n {2}src\/a\.ts: main, side/,
    );
  },

  'close hides a context and lists what goes with it'(sandbox) {
    const repo = sandbox.installed();
    repo.record('open', { git: { branch: 'topic' } });
    repo.tryCli('close', 'tpoic', '--agent', 'a').exits(2, /open ones are: topic$/m);
    repo.tryCli('close', 'main', '--as', 'merged', '--agent', 'a').exits(2, /main itself/);
    repo.tryCli('close', 'topic').exits(2, /--agent/);
    repo.assertClean();
    repo
      .tryCli('close', 'topic', '--as', 'abandoned', '--agent', 'a')
      .exits(0, /now hidden: blocker: about open/);
    assert.deepEqual(
      [refs(repo.status().blockers), refs(repo.status().hiddenBlockers)],
      ['first', 'open'],
    );
  },

  'close --gone spares what a branch, a remote or a worktree still names, and refuses a partial clone'(
    sandbox,
  ) {
    const repo = sandbox.publish();
    const gits = [
      { branch: 'local' },
      { branch: 'team/remote' },
      { branch: 'gone' },
      { detached: true, worktree: 'side' },
      { detached: true, worktree: 'removed' },
      {},
    ];
    gits.forEach((git, index) => repo.event(`e${index}`, { git }));
    repo.commit();
    repo.sh(
      'git branch local; git push origin main main:team/remote; git worktree add --detach ../side',
    );
    repo.cli('close', '--gone', '--agent', 'a');
    assert.equal(refs(repo.status().hiddenBlockers), 'e2 e4');
    for (const [flag, pattern] of [
      ['--depth=1', /shallow/],
      ['--single-branch', /single-branch/],
    ]) {
      sandbox
        .clone(flag.slice(2), { install: false, flags: [flag] })
        .tryCli('close', '--gone', '--agent', 'a')
        .exits(2, pattern);
    }
  },
});
