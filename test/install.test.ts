import assert from 'node:assert/strict';
import { chmodSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { batchOf, HISTORY, PROJECT } from './support/checkout.ts';
import { assertMainJob, barePath, GIT_RUNS_CONFIG_HOOKS, setupOf } from './support/machine.ts';
import { describe, needing } from './support/suite.ts';

const withoutJournal = (setup) =>
  Object.fromEntries(
    Object.entries(setup).filter(([path]) => !/^(?:\.handoff\/|HANDOFF\.md)/.test(path)),
  );

/** Runs the main job with every script of ours under another shell. */
const underShell = (shell) =>
  needing([shell], (sandbox) => {
    const repo = sandbox.bare();
    repo.write('.git/hooks/pre-push', '#!/bin/sh\ncat >"$HOME/pushed"\n', 0o755);
    repo.cli('install');
    const path = barePath(sandbox.home, { sh: repo.sh(`command -v ${shell}`).trim() });
    for (const hook of ['pre-commit', 'post-commit', 'post-merge', 'post-rewrite', 'pre-push'])
      repo.replace(`.git/hooks/${hook}`, '#!/bin/sh', '#!/usr/bin/env sh');
    const there = repo.with({ PATH: path });
    assertMainJob(sandbox, there);
    sandbox.publish(there);
    assert.match(sandbox.home.read('pushed'), /^refs\/heads\/main /);
    there.withoutHooks.record('stale');
    there.tryGit('push').fails(/HANDOFF\.md:1: stale/);
    assert.match(there.git('handoff', 'status'), /about stale/);
  });

describe('install, doctor and uninstall', {
  'install says what it did and what comes next; a dry run and a second run change nothing'(
    sandbox,
  ) {
    const repo = sandbox.bare();
    const before = setupOf(repo);
    repo.tryCli('install', '--dry-run').exits(0, /Would set up/, /the pre-push hook/);
    assert.deepEqual(setupOf(repo), before);
    assert.equal(
      repo
        .tryCli('install')
        .exits(0, /--trunk main/, /Next: git add \.gitattributes \.handoff HANDOFF\.md/).stderr,
      '',
    );
    assert.equal(
      repo.read('.gitattributes'),
      readFileSync(`${PROJECT}/.gitattributes.example`, 'utf8'),
    );
    const once = setupOf(repo);
    repo.tryCli('install').exits(0, /up to date/);
    assert.deepEqual(setupOf(repo), once);
    assert.equal(JSON.parse(repo.cli('doctor', '--json')).ok, true);
  },

  'install refuses outside git, and a failure leaves nothing half done'(sandbox) {
    sandbox.home.tryCli('install').exits(2, /not in a git repository/);
    const repo = sandbox.bare();
    repo.tryCli('install', '--trunk', 'mian').exits(2, /no branch "mian"/);
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\n', 0o755);
    repo.write('.git/config.lock', '');
    const locked = setupOf(repo);
    repo.tryCli('install').exits(2, /git config failed/);
    assert.deepEqual(setupOf(repo), locked);
    repo.remove('.git/config.lock');
    repo.write('HANDOFF.md/in-the-way', '');
    const before = setupOf(repo);
    repo.tryCli('install').exits(2, /HANDOFF\.md/);
    assert.deepEqual(setupOf(repo), before);
  },

  'uninstall restores every byte, and keeps the journal'(sandbox) {
    const repo = sandbox.bare();
    repo.write('.gitattributes', '*.png binary\r\n*.sh text');
    repo.write('.git/hooks/helper', '#!/bin/sh\n', 0o755);
    symlinkSync('helper', repo.path('.git/hooks/post-commit'));
    repo.git('config', 'alias.st', 'status');
    repo.git('config', 'merge.handoff.name', 'mine');
    repo.git('config', 'merge.handoff.driver', 'true');
    const before = setupOf(repo);
    repo.cli('install');
    repo.record('kept');
    assert.equal(repo.tryGit('handoff', 'uninstall').exits(0, /teammates/).stderr, '');
    assert.deepEqual(withoutJournal(setupOf(repo)), before);
    assert.deepEqual(
      [repo.ids(), repo.has('.git/handoff-hooks-cache'), repo.has('.git/hooks.before-handoff')],
      ['kept', false, false],
    );
  },

  'a hand-written HANDOFF.md stops the install until it is adopted'(sandbox) {
    const repo = sandbox.bare();
    repo.write('HANDOFF.md', 'precious\n');
    repo.tryCli('install').exits(2, /--adopt/);
    assert.ok(!repo.has('.git/handoff-hooks') && !repo.has('.handoff'));
    repo.cli('install', '--adopt');
    assert.equal(repo.sh('cat .handoff/archive/*.md'), 'precious\n');
    repo.assertFresh();
  },

  '--local changes no tracked file, then or later'(sandbox) {
    const repo = sandbox.bare();
    repo.write('.gitattributes', '*.png binary\n');
    repo.cli('init');
    repo.commit();
    repo.cli('install', '--local');
    repo.cli('install');
    repo.tryCli('install', '--trunk', 'main').exits(2, /--local install changes no tracked file/);
    repo.assertClean();
    assertMainJob(sandbox, repo);
  },

  "a user's own alias is kept"(sandbox) {
    const repo = sandbox.bare();
    repo.git('config', 'alias.handoff', 'status');
    repo.tryCli('install').exits(0, /alias is kept/);
    repo.cli('uninstall');
    assert.equal(repo.git('config', 'alias.handoff'), 'status\n');
  },

  'doctor sees each way of not running, and --fix mends it'(sandbox) {
    const repo = sandbox.installed();
    const damages = [
      [() => chmodSync(repo.path('.git/hooks/pre-push'), 0o644), /pre-push hook/],
      [() => repo.write('.git/hooks/post-merge', '#!/bin/sh\n'), /post-merge hook/],
      [() => repo.append('.git/handoff-hooks/dist/main.cjs', '// another version'), /the runtime/],
      [() => repo.write('.git/handoff-hooks/node-path', '/gone/node\n'), /path of Node/],
      [() => repo.git('config', 'merge.handoff.driver', 'true'), /merge drivers/],
      [() => repo.remove('.git/info/attributes'), /info\/attributes/],
      [() => repo.git('config', 'core.hooksPath', '.git/other-hooks'), /pre-commit hook/],
    ];
    for (const [damage, pattern] of damages) {
      damage();
      repo.tryCli('doctor').exits(1, pattern, /doctor --fix/);
      repo.tryCli('doctor', '--fix').exits(0, /fixed: /);
    }
    assertMainJob(sandbox, repo);
  },

  'doctor runs the hooks and drivers, so it also sees what no file of ours shows'(sandbox) {
    const repo = sandbox.installed();
    repo
      .with({ HANDOFF_HOOKS: '0' })
      .tryCli('doctor')
      .exits(1, /HANDOFF_HOOKS=0/);
    repo
      .with({
        GIT_CONFIG_COUNT: '1',
        GIT_CONFIG_KEY_0: 'merge.handoff.driver',
        GIT_CONFIG_VALUE_0: 'true',
      })
      .tryCli('doctor')
      .exits(1, /handoff merge driver did not answer/);
    repo.append('.git/info/attributes', '*.md merge=binary\n');
    repo.replace('.git/hooks/pre-commit', '\n', '\nexit 0\n');
    repo
      .tryCli('doctor')
      .exits(1, /HANDOFF\.md is merged by "binary"/, /pre-commit hook did not answer/);
  },

  'a missing runtime gives markers and a warning, never a silent "ours"'(sandbox) {
    const repo = sandbox.diverged();
    repo.remove('.git/handoff-hooks');
    repo.commit('x', '--allow-empty').exits(0, /not installed in this clone/);
    repo.tryGit('merge', 'feature').fails(/runtime is gone/);
    assert.match(repo.read('HANDOFF.md'), /^<{7} /m);
  },

  'a moved repository works from a PATH without Node'(sandbox) {
    renameSync(sandbox.installed().folder, sandbox.home.path("it's $moved"));
    assertMainJob(sandbox, sandbox.home.in("it's $moved").with({ PATH: barePath(sandbox.home) }));
  },

  'with no Node at all, commits warn, merges conflict, and only journal changes are kept from a push'(
    sandbox,
  ) {
    const repo = sandbox.publish(sandbox.diverged()).with({ PATH: barePath(sandbox.home) });
    repo.write('.git/handoff-hooks/node-path', '/gone/node\n');
    repo.write('app.txt', 'two\n');
    repo.commit();
    repo.git('push');
    repo.record('unchecked').exits(0, /Node was not found/);
    repo.tryGit('push').fails(/push refused.*Node was not found/);
    repo.tryGit('merge', 'feature').fails(/merged as text/);
  },

  'a hooks folder outside the repository is never written'(sandbox) {
    const repo = sandbox.bare();
    sandbox.home.write('hooks/pre-commit', '#!/bin/sh\necho ran >>"$HOME/ran"\n', 0o755);
    repo.git('config', '--global', 'core.hooksPath', sandbox.home.path('hooks'));
    const { stdout } = repo.tryCli('install').exits(GIT_RUNS_CONFIG_HOOKS ? 0 : 1);
    assert.equal(sandbox.home.sh('ls hooks*'), 'pre-commit\n');
    for (const [, file, lines] of stdout.matchAll(/^(\/.*):\n(# >>>[^]*?# <<<.*)/gm)) {
      sandbox.home.write(
        file.slice(sandbox.folder.length),
        `#!/bin/sh\n${lines}\n${file.endsWith('pre-commit') ? 'echo ran >>"$HOME/ran"\n' : ''}`,
        0o755,
      );
    }
    repo.cli('doctor');
    repo.record('one');
    repo.assertSettled();
    assert.equal(sandbox.home.read('ran'), 'ran\n');
  },

  'one install serves every linked worktree'(sandbox) {
    const repo = sandbox.installed();
    repo.git('worktree', 'add', '--quiet', '-b', 'side', '../side');
    const side = repo.in('../side');
    side.record('s1');
    repo.record('m1');
    side.git('rebase', 'main');
    side.assertSettled();
    assert.match(side.in('.handoff').git('handoff', 'status'), /about s1/);
    side.cli('doctor');
    side.git('handoff', 'uninstall');
    assert.equal(repo.sh('find .git -name "handoff*"'), '');
  },

  'a submodule has an install of its own'(sandbox) {
    const parent = sandbox.bare('parent');
    parent.git('submodule', '--quiet', 'add', sandbox.bare('library').folder, 'lib');
    parent.in('lib').cli('install');
    parent.in('lib').commit();
    assertMainJob(sandbox, parent.in('lib'));
    assert.match(parent.in('lib').git('handoff', 'status', '--all'), /about f1/);
    assert.ok(!parent.has('.handoff') && !parent.has('.git/hooks/pre-commit'));
  },

  'a shallow clone, and one with core.autocrlf'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoff/HANDOFF-001.md', 'x\n');
    repo.commit();
    sandbox.publish(repo);
    for (const [name, flags] of [
      ['shallow', ['--depth=1']],
      ['windows', ['--config', 'core.autocrlf=true']],
    ]) {
      const clone = sandbox.clone(name, { flags });
      clone.assertClean();
      clone.write(`.handoff/HANDOFF-00${name.length + flags.length}.md`, 'x\n');
      assertMainJob(sandbox, clone);
      assert.match(clone.cli('sync'), /in sync/);
      clone.git('push', 'origin', `HEAD:${name}`);
    }
    assert.match(sandbox.home.read(`windows/${HISTORY}`), /^(?:[^\r\n]+\r\n){2}$/);
  },

  'a sparse checkout that leaves .handoff out loses none of it'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoff/HANDOFF-001.md', 'x\n');
    repo.write('openspec/PLAN.md', '### E1 — x\n- **State**: a\n');
    repo.commit();
    sandbox.diverged(repo).git('sparse-checkout', 'init', '--cone');
    repo.git('sparse-checkout', 'set', 'openspec');
    assert.ok(!repo.has(batchOf('first')));
    repo.git('merge', 'feature');
    repo.cli('render', '--check');
    repo.add('validation', 'x', '--resolve', 'first');
    repo.replace('openspec/PLAN.md', ': a', ': b');
    repo.sh('git add --sparse --all; git commit -m x');
    repo.assertSettled();
    assert.deepEqual(
      [repo.events('HEAD').length, repo.outcomes()],
      [6, ['HANDOFF-001.md created', 'entry E1 a → b']],
    );
  },

  'under dash': underShell('dash'),
  'under bash': underShell('bash'),
  'under busybox': underShell('busybox'),
});
