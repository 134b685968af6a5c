// Ways in which an event, a line or a secret could go astray under default settings.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { batchOf, HISTORY, PROJECT } from './support/checkout.ts';
import { TOKEN } from './support/events.ts';
import { gitIsAtLeast } from './support/machine.ts';
import { propose, tick } from './support/openspec.ts';
import { describe, needing, onlyIf } from './support/suite.ts';

const FINISHED_LONG_AGO = { ts: '2025-01-02T00:00:00Z', status: 'done' };
const SUFFIXED = /-[0-9a-f]{12}-[0-9a-f]{6}\.jsonl$/;

function leakAndCleanUp(repo) {
  repo.withoutHooks.record('leak', { details: TOKEN });
  repo.withoutHooks.git('push');
  repo.remove(batchOf('leak'));
  repo.commit('Handoff-Rewrite: revoked');
}

describe('work left behind', {
  'commit -a takes new events at any depth, and the archive, but nothing that git ignores'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.write('.gitignore', 'private.jsonl\n');
    repo.record('old', FINISHED_LONG_AGO);
    repo.cli('archive', '--before', '2026-01');
    repo.event('deep', { path: '.handoff/events/a/b/c/ü.JSONL' });
    repo.event('private', { path: '.handoff/events/private.jsonl' });
    assert.equal(repo.tryGit('commit', '-qam', 'x').exits(0).output, '');
    assert.equal(repo.ids('HEAD'), 'deep first');
    repo.git('grep', '-q', 'about old', 'HEAD', '--', '.handoff/archive');
    repo.assertSettled();
  },

  'commit -a of new events alone changes no file if git gives up, and is whole if it amends'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.event('alone');
    repo.tryGit('commit', '-am', 'x').fails();
    repo.git('diff', '--quiet', 'HEAD');
    repo.git('commit', '-a', '--amend', '--no-edit');
    repo.git('diff-files', '--quiet');
    assert.equal(repo.ids('HEAD'), 'alone first');
    repo.assertSettled();
  },

  'commit -a takes them whatever git is told about pathspecs'(sandbox) {
    const repo = sandbox.installed();
    for (const kind of ['glob', 'literal', 'noglob']) {
      repo.event(kind);
      repo.append('app.txt', 'more\n');
      repo.git(`--${kind}-pathspecs`, 'commit', '-qam', 'code');
      repo.assertClean();
    }
  },

  'commit -a at a stop of a rebase only names them, since an abort would delete them'(sandbox) {
    const repo = sandbox.installed();
    repo.with({ GIT_SEQUENCE_EDITOR: 'echo break >>' }).git('rebase', '-i', 'HEAD');
    repo.event('precious');
    repo.append('app.txt', 'more\n');
    repo.tryGit('commit', '-qam', 'code').exits(0, /not staged.*precious/);
    repo.git('rebase', '--abort');
    assert.equal(repo.ids(), 'first precious');
  },

  'and so it does at a stop of a pick of several commits'(sandbox) {
    const repo = sandbox.installed();
    repo.sh(`git switch -qc side; for n in 1 2; do echo side >f$n; git add .; git commit -qm $n; done
      git switch -q main; echo main | tee f1 >f2; git add .; git commit -qm main`);
    repo.event('precious');
    repo.tryGit('cherry-pick', 'main..side').fails();
    repo.write('f1', 'both\n');
    repo.tryGit('commit', '-qam', 'resolved').exits(0, /not staged.*precious/);
    repo.tryGit('cherry-pick', '--continue').fails();
    repo.git('cherry-pick', '--abort');
    assert.equal(repo.ids(), 'first precious');
  },

  'a commit that skips pre-commit names them too, after an aborted one as well, and starts no Node'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.event('left');
    repo.append('app.txt', 'more\n');
    repo.with({ GIT_AUTHOR_DATE: '2026-01-01T00:00:00Z' }).tryGit('commit', '-am', '').fails();
    repo.git('restore', 'HANDOFF.md');
    const watched = repo.with({ NODE_V8_COVERAGE: repo.path('../node-ran') });
    watched.tryGit('commit', '-qanm', 'code').exits(0, /not staged.*left\.jsonl/);
    assert.ok(!repo.has('../node-ran'));
    const { output } = repo.tryGit('commit', '--allow-empty', '-qm', 'code').exits(0);
    assert.equal(output.match(/not staged/g).length, 1);
  },

  'in a sparse checkout, commit -a takes a logged line with the events, and any other commit names it'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.cli('log', 'spec-verify', 'PASSED');
    repo.commit();
    repo.git('sparse-checkout', 'init', '--cone');
    repo.cli('log', 'spec-verify', 'FAILED (lint)');
    repo.tryGit('commit', '--allow-empty', '-qm', 'x').exits(0, /HISTORY\.md; `git add --sparse/);
    repo.event('second');
    repo.append('app.txt', 'more\n');
    repo.git('commit', '-qam', 'code');
    assert.match(repo.git('show', `HEAD:${HISTORY}`), /PASSED\n.*FAILED/);
    assert.equal(repo.ids('HEAD'), 'first second');
    repo.assertClean();
  },

  'where the cone has the journal, a commit leaves out what the user does'(sandbox) {
    const repo = sandbox.installed();
    repo.cli('log', 'spec-verify', 'PASSED');
    repo.commit();
    repo.sh('git sparse-checkout init --cone; git sparse-checkout add .handoff');
    repo.cli('log', 'spec-verify', 'FAILED (lint)');
    repo.append('app.txt', 'more\n');
    assert.equal(repo.tryGit('commit', '-qim', 'code', 'app.txt').exits(0).output, '');
    assert.equal(repo.git('status', '--short'), ` M ${HISTORY}\n`);
  },

  'commit -a leaves an event to the branch whose work it is about, until that is merged'(sandbox) {
    const repo = sandbox.installed();
    repo.sh('git switch -qc topic; git commit -q --allow-empty -m work');
    const { path } = repo.add('todo', 'of topic');
    repo.switch('main');
    repo.add('todo', 'of main');
    const commitCode = () => {
      repo.append('app.txt', 'more\n');
      return repo.tryGit('commit', '-qam', 'code').exits(0);
    };
    assert.ok(commitCode().output.includes(`not in this commit: ${path};`));
    assert.equal(repo.events('HEAD').length, 2);
    repo.git('merge', '--no-commit', 'topic');
    assert.equal(commitCode().output, '');
    repo.assertSettled();
  },

  'but takes it with an event that refers to it, with a squash, and on its own branch after a rebase'(
    sandbox,
  ) {
    const flows = {
      resolved: (repo, id) =>
        repo.sh(
          `git switch -q main; git handoff add --agent a --type status --summary s --resolve ${id}`,
        ),
      squashed: (repo) => repo.sh('git switch -q main; git merge -q --squash topic'),
      rebased: (repo) => repo.sh('git branch backup; git commit -q --amend -m reworded'),
    };
    for (const [name, flow] of Object.entries(flows)) {
      const repo = sandbox.installed(name);
      repo.sh('git switch -qc topic; echo a >a; git add a; git commit -qm work');
      flow(repo, repo.add('todo', 'of topic').event.id);
      repo.append('app.txt', 'more\n');
      assert.equal(repo.tryGit('commit', '-qam', 'code').exits(0).output, '', name);
      repo.assertSettled();
    }
  },

  'a reference, staged or not, brings along only its own file'(sandbox) {
    const repo = sandbox.installed();
    repo.sh('git switch -qc topic; git commit -q --allow-empty -m work');
    const asked = repo.add('question', 'asked').event.id;
    const { path } = repo.add('todo', 'unrelated');
    repo.switch('main');
    repo.git('add', repo.add('decision', 'answered', '--resolve', asked).path);
    repo.git('commit', '-qam', 'answer');
    assert.equal(repo.git('status', '--short'), `?? ${path}\n`);
  },

  'any other commit names new and appended events, and takes none'(sandbox) {
    const repo = sandbox.installed();
    repo.event('deep', { path: '.handoff/events/a/b/deep.jsonl' });
    repo.event('appended', { path: batchOf('first') });
    for (const flags of [[], ['--', 'app.txt'], ['--include', 'app.txt']]) {
      repo.append('app.txt', 'more\n');
      repo.git('add', 'app.txt');
      const watched = repo.with({ NODE_V8_COVERAGE: repo.path('../node-ran') });
      watched.tryGit('commit', '-qm', 'x', ...flags).exits(0, /deep\.jsonl/, /first\.jsonl/);
    }
    assert.deepEqual([repo.ids('HEAD'), repo.has('../node-ran')], ['first', false]);
  },

  'archive refuses to move events out of git, into git, or where they are off the disk'(sandbox) {
    const repo = sandbox.installed();
    repo.record('old', FINISHED_LONG_AGO);
    const archive = () => repo.tryCli('archive', '--before', '2026-01');
    repo.write('.git/info/exclude', 'archive/\n');
    archive().exits(2, /would leave the repository/);
    repo.write('.git/info/exclude', 'private.jsonl\n');
    repo.event('private', { ...FINISHED_LONG_AGO, path: batchOf('private') });
    archive().exits(2, /would be published/);
    repo.remove(batchOf('private'));
    repo.git('sparse-checkout', 'init', '--cone');
    archive().exits(2, /sparse-checkout add \.handoff/);
    repo.git('sparse-checkout', 'add', '.handoff');
    archive().exits(0, /moved 1 event/);
  },
});

describe('what a rebase or a pull removes', {
  "a merge commit's own events come back to the working tree, wherever it stood"(sandbox) {
    const ownCommit = 'echo a >a; git add a; git commit -qm a';
    const cases = {
      'after a commit': { before: ownCommit, after: 'git branch backup', flags: [] },
      recreated: { before: ownCommit, after: 'git branch backup', flags: ['--rebase-merges'] },
      'before any': { before: ':', after: ownCommit, flags: [] },
    };
    for (const [name, { before, after, flags }] of Object.entries(cases)) {
      const repo = sandbox.installed(name);
      repo.sh(`git branch topic; git commit -q --allow-empty -m b; git switch -q topic; ${before}`);
      repo.git('merge', '--no-ff', '--no-commit', 'main');
      repo.record('in-merge');
      repo.sh(`${after}; git switch -q main; git commit -q --allow-empty -m c`);
      repo
        .tryGit('rebase', ...flags, 'main', 'topic')
        .exits(0, /merge commit with 1 event, now back/);
      repo.cli('sync', '--commit');
      assert.equal(repo.ids('HEAD'), 'first in-merge', name);
      repo.assertSettled();
    }
  },

  'those of a dropped commit are named, and stay dropped'(sandbox) {
    const repo = sandbox.installed();
    repo.record('dropped');
    repo.append('app.txt', 'more\n');
    repo.commit();
    const { output } = repo
      .with({ GIT_SEQUENCE_EDITOR: 'sed -i.orig 1d' })
      .tryGit('rebase', '-i', 'HEAD~2')
      .exits(0, /rebase removes event dropped/);
    assert.doesNotMatch(output, /closed/);
    assert.equal(repo.ids(), 'first');
  },

  "nothing is said or restored of another branch's, or of what a forced push has purged"(sandbox) {
    const repo = sandbox.publish();
    repo.sh(`git branch release; git switch -qc side; git commit -q --allow-empty -m side
      git switch -q main; git merge -q --no-ff --no-commit side`);
    repo.record('in-merge');
    repo.git('push');
    repo.sh('git switch -qc fix; echo a >a; git add a; git commit -qm a');
    const backport = repo.tryGit('rebase', '--onto', 'release', 'main').exits(0);
    repo.sh('git switch -q main; echo b >b; git add b; git commit -qm b');
    repo.withoutHooks.git('push', '--force', 'origin', 'side:main');
    const pull = repo.tryGit('rebase', '--fork-point', 'origin/main').exits(0);
    assert.doesNotMatch(backport.output + pull.output, /rebase (removes|left)/);
    assert.equal(repo.ids(), 'first');
  },

  'an event that the other side has reverted is removed and not closed, and no loss of the rebase'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.record('undone');
    repo.sh('git switch -qc topic; echo a >a; git add a; git commit -qm a; git switch -q main');
    repo.git('revert', '--no-edit', 'HEAD');
    const { output } = repo
      .tryGit('rebase', 'main', 'topic')
      .exits(0, /removed blocker: about undone/);
    assert.doesNotMatch(output, /closed|rebase removes/);
  },
});

describe('files that would never reach the team', {
  'add says that a rule for other files hides its event, and sync that one hides the history'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    for (const rule of ['*.jsonl', 'events/']) {
      repo.write('.gitignore', `${rule}\n`);
      repo.commit();
      repo.tryAdd('blocker', 'x').exits(0, /\.gitignore:1: .* makes git ignore this event/);
    }
    repo.write('.gitignore', 'HISTORY.md\n');
    repo.cli('log', 'spec-verify', 'PASSED');
    repo.tryCli('sync').exits(0, /makes git ignore \.handoff\/HISTORY\.md/);
  },
  'a new history and a new snapshot are named by a commit and by a push'(sandbox) {
    const repo = sandbox.publish();
    repo.cli('log', 'spec-verify', 'PASSED');
    repo.write('.handoff/HANDOFF-001.md', 'notes');
    repo.event('new');
    repo.append('app.txt', 'more\n');
    const both = /: \.handoff\/HANDOFF-001\.md, \.handoff\/HISTORY\.md;/;
    repo.tryGit('commit', '-qam', 'code').exits(0, both);
    assert.equal(repo.ids('HEAD'), 'first new');
    repo.tryGit('push').exits(0, both);
    repo.commit();
    repo.cli('log', 'spec-verify', 'PASSED');
    assert.equal(repo.tryGit('commit', '-qm', 'code', '--allow-empty').exits(0).output, '');
  },

  'a rule for all *.jsonl files is pointed out, with advice that works'(sandbox) {
    const repo = sandbox.publish();
    repo.write('.gitignore', '*.jsonl\n');
    repo.commit();
    repo.event('unshared');
    const advice = /\.gitignore:1: the rule \*\.jsonl makes git ignore new events/;
    for (const command of ['install', 'doctor', 'sync']) repo.tryCli(command).exits(0, advice);
    repo.tryGit('push').exits(0, advice);
    repo.append('.gitignore', '!/.handoff/\n!/.handoff/**\n');
    repo.commit();
    assert.equal(repo.ids('HEAD'), 'first unshared');
    for (const rules of [repo.read('.gitignore'), '.handoff/events/\n']) {
      repo.write('.gitignore', rules);
      assert.doesNotMatch(repo.cli('doctor'), /ignore/);
    }
  },

  'sync --commit keeps the text of an ignored event out of HANDOFF.md'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.git/info/exclude', 'private.jsonl\n');
    repo.event('private');
    repo.event('public');
    repo.withoutHooks.cli('sync', '--commit');
    assert.doesNotMatch(repo.git('show', 'HEAD:HANDOFF.md'), /private/);
    assert.match(repo.cli('sync', '--commit'), /in sync/);
    repo.assertClean();
  },

  'sync --commit does not commit half of a squash'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.append('app.txt', 'more\n');
    repo.record('theirs');
    repo.switch('main');
    repo.git('merge', '--squash', 'topic');
    repo.tryCli('sync', '--commit').exits(2, /squash merge is waiting/);
    repo.sh('git add .handoff && git commit --no-edit');
    repo.assertSettled();
    repo.git('merge', '--squash', 'topic');
    repo.cli('sync', '--commit');
  },
});

describe('names of event files', {
  'one that a rule for other files would hide has no words, unless the rule is meant for the journal'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.write('.git/info/exclude', '.handoff/events/*/*-scratch-*\n');
    sandbox.home.write('my ignores', '*secret*\n');
    repo.git('config', '--global', 'core.excludesFile', '~/my ignores');
    repo.switch('--create', 'rotate-secrets');
    assert.match(repo.add('todo', 'shared').path, /\/\d{8}Z-[0-9a-f]{12}-[0-9a-f]{6}\.jsonl$/);
    repo.switch('--create', 'scratch');
    repo.add('todo', 'private');
    repo.commit();
    assert.deepEqual(
      repo
        .events('HEAD')
        .map(({ summary }) => summary)
        .sort(),
      ['about first', 'shared'],
    );
    repo.event('helper', {
      path: '.handoff/events/2026-03/20260301Z-a-todo-secrets-no-commit.jsonl',
    });
    repo.tryCli('doctor').exits(0, /the rule \*secret\* makes git ignore the events in/);
  },

  'with reftable too, a stash may hold the plain name': onlyIf(
    gitIsAtLeast(45),
    'needs git 2.45',
    (sandbox) => {
      const repo = sandbox.bare('repo', '--ref-format=reftable');
      repo.cli('install');
      repo.commit();
      repo.add('todo', 'one');
      repo.git('stash', '--include-untracked');
      assert.match(repo.add('todo', 'two').path, SUFFIXED);
      repo.git('stash', 'pop');
    },
  ),
  'differ from that of a file in the stash'(sandbox) {
    const repo = sandbox.installed();
    repo.add('todo', 'one');
    repo.git('stash', '--include-untracked');
    repo.add('todo', 'two');
    repo.git('stash', 'pop');
    assert.equal(repo.status().work.length, 2);
  },
  'differ between two clones that each begin a branch of one name'(sandbox) {
    const repo = sandbox.publish();
    const other = sandbox.clone('other');
    for (const clone of [repo, other]) {
      clone.switch('--create', 'fix-typo');
      clone.add('todo', 'same agent, day and commit');
    }
    repo.commit();
    repo.git('push', 'origin', 'fix-typo');
    other.git('pull', '--ff-only', 'origin', 'fix-typo');
    assert.equal(other.status().work.length, 2);
  },
  'get a suffix wherever another clone may choose the same one, and keep it until the commit'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    assert.doesNotMatch(repo.add('todo', 'no remote').path, SUFFIXED);
    sandbox.publish(repo);
    const { path } = repo.add('plan', 'default branch');
    assert.match(path, SUFFIXED);
    assert.equal(repo.add('plan', 'again').path, path);
    assert.notEqual(sandbox.clone('other').add('plan', 'same commit').path, path);
    repo.switch('--detach');
    assert.match(repo.add('plan', 'detached').path, SUFFIXED);
  },
});

describe('a damaged ref', {
  'is named by status --all, which cannot read its branch'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.git/refs/heads/topic', '');
    repo.tryCli('status', '--all').exits(0, /broken ref refs\/heads\/topic/);
  },
  'is not taken for a branch that is gone'(sandbox) {
    const repo = sandbox.installed();
    repo.record('theirs', { git: { branch: 'topic' } });
    repo.write('.git/refs/heads/topic', '');
    repo.tryCli('close', '--gone', '--agent', 'a').exits(2, /refs\/heads\/topic/);
    assert.equal(repo.status().blockers.length, 2);
  },
});

describe('what a push sends', {
  'a secret in a HANDOFF.md that was written over by hand is refused'(sandbox) {
    const repo = sandbox.publish();
    repo.write('HANDOFF.md', `# Notes\n\nDeploy with ${TOKEN}\n`);
    repo.tryCommit().fails(/HANDOFF\.md:3: .*possible secret/);
    repo.withoutHooks.commit();
    repo.tryGit('push').fails(/HANDOFF\.md:3: .*possible secret/);
  },

  'a fork follows an upstream that is called origin'(sandbox) {
    const repo = sandbox.publish();
    repo.sh(
      'git clone -q --bare ../origin.git ../fork.git; git remote add fork ../fork.git; git fetch -q fork',
    );
    repo.replace(batchOf('first'), 'about first', 'edited on the web');
    repo.commit();
    repo.tryGit('push', 'fork', 'main').fails(/published event first was edited/);
    repo.sh('git -C ../origin.git fetch -q ../repo main:main; git fetch -q origin');
    repo.tryGit('push', 'fork', 'main').exits(0, /published event first was edited/);
  },
  'a remote whose name begins with that of another has published nothing there'(sandbox) {
    const repo = sandbox.publish();
    repo.git('init', '-q', '--bare', '../old.git');
    // Newer versions of git refuse to add such a remote, but work with one.
    repo.git('config', 'remote.origin/old.url', '../old.git');
    repo.git('config', 'remote.origin/old.fetch', '+refs/heads/*:refs/remotes/origin/old/*');
    repo.withoutHooks.record('leak', { details: TOKEN });
    repo.withoutHooks.git('push', 'origin/old', 'main');
    repo.tryGit('push', 'origin', 'main').fails(/leak\.jsonl:1/);
  },
  'a secret at the tip goes to no place that our remotes do not fetch from'(sandbox) {
    const repo = sandbox.publish();
    repo.git('branch', 'clean');
    repo.withoutHooks.record('leak', { details: TOKEN });
    repo.withoutHooks.git('push');
    repo.git('push', 'origin', 'main:copy');
    sandbox.home.in('origin.git').git('branch', '--delete', '--force', 'copy');
    repo.git('push', 'origin', 'main:copy');
    sandbox.home.git('init', '--quiet', '--bare', 'public.git');
    const refused = /leak\.jsonl:1: .*secret/;
    repo.tryGit('push', '../public.git', 'clean', 'main').fails(refused);
    repo.git('remote', 'set-url', '--push', 'origin', '../public.git');
    repo.tryGit('push', 'origin', 'main:other').fails(refused);
    repo.git('remote', 'set-url', 'origin', '../public.git');
    repo.tryGit('push').fails(refused);
    repo.git('push', 'origin', 'clean');
  },

  "a fork follows an upstream's stale render, but our own is refused at a second remote"(sandbox) {
    const repo = sandbox.publish();
    sandbox.home.git('clone', '--quiet', '--bare', 'origin.git', 'fork.git');
    repo.git('remote', 'add', '--fetch', 'fork', '../fork.git');
    const upstream = sandbox.clone('upstream', { install: false });
    upstream.record('theirs');
    upstream.git('push');
    repo.withoutHooks.git('pull');
    repo.tryGit('push', 'fork', 'main').exits(0, /stale/);
    repo.withoutHooks.record('ours');
    repo.withoutHooks.git('push', 'fork', 'main');
    repo.tryGit('push', 'origin', 'main').fails(/stale/);
  },

  "a fork's own branch may be built on the upstream's faults, but add none"(sandbox) {
    const repo = sandbox.publish();
    sandbox.home.git('clone', '--quiet', 'origin.git', 'other');
    const other = sandbox.home.in('other');
    other.remove(batchOf('first'));
    other.record('theirs');
    repo.git('remote', 'add', '--fetch', 'upstream', '../other');
    repo.switch('--create', 'topic', 'upstream/main');
    repo.git('commit', '--allow-empty', '-m', 'code');
    repo.tryGit('push', 'origin', 'topic').exits(0, /stale/, /event first was edited or removed/);
    repo.withoutHooks.record('ours');
    repo.tryGit('push', 'origin', 'topic').fails(/stale/);
  },

  'a secret in a file that git-lfs holds is found behind its pointer': needing(
    ['git-lfs'],
    (sandbox) => {
      const repo = sandbox.publish();
      repo.tryGit('lfs', 'install', '--local');
      repo.git('lfs', 'track', '*.log');
      repo.write('.handoff/run.log', `token ${TOKEN}\n`);
      repo.tryCommit().fails(/run\.log:1: a possible secret/);
      assert.match(repo.git('show', ':.handoff/run.log'), /^version https/);
      repo.withoutHooks.commit();
      repo.tryGit('push').fails(/run\.log:1: .*secret/);
      assert.ok(!sandbox.home.has('origin.git/lfs/objects'));
    },
  ),

  "a contributor's fork vouches for no removal, as the remote called upstream does"(sandbox) {
    const repo = sandbox.publish();
    sandbox.home.git('clone', '--quiet', 'origin.git', 'other');
    const other = sandbox.home.in('other');
    other.remove(batchOf('first'));
    other.commit();
    repo.git('remote', 'add', 'contributor', '../other');
    repo.withoutHooks.git('pull', 'contributor', 'main');
    repo.tryGit('push').fails(/event first was edited or removed/);
    repo.git('remote', 'rename', 'contributor', 'upstream');
    repo.tryGit('push').exits(0, /event first was edited or removed/);
  },

  'a history that Prettier has formatted has lost nothing'(sandbox) {
    const repo = sandbox.installed();
    repo.cli('log', 'spec-verify', 'FAILED (*lint* of a_b)');
    repo.commit();
    sandbox.publish(repo);
    repo.run(`${PROJECT}node_modules/.bin/prettier`, ['--write', HISTORY]).exits(0);
    repo.commit();
    repo.git('push');
    repo.replace(HISTORY, 'FAILED', 'PASSED');
    repo.commit();
    repo.tryGit('push').fails(/history line/);
  },
  'a URL counts as the remote that has it, or else as all of them'(sandbox) {
    const repo = sandbox.publish();
    leakAndCleanUp(repo);
    repo.git('push');
    sandbox.home.git('clone', '--quiet', '--bare', 'origin.git', 'mirror.git');
    repo.switch('--create', 'drop');
    repo.remove(batchOf('first'));
    repo.commit();
    for (const url of ['../origin.git/', `file://${sandbox.home.path('mirror.git')}`]) {
      repo.git('push', url, 'main:copy');
      repo.tryGit('push', url, 'drop').fails(/event first was edited or removed/);
    }
  },

  'a secret that another remote has only warns once it is gone from the tip'(sandbox) {
    const repo = sandbox.publish();
    sandbox.home.git('clone', '--quiet', '--bare', 'origin.git', 'fork.git');
    repo.git('remote', 'add', '--fetch', 'fork', '../fork.git');
    leakAndCleanUp(repo);
    repo
      .tryGit('push', 'fork', 'origin/main:refs/heads/main')
      .fails(/leak\.jsonl:1: commit \w+, like the tip/);
    repo.tryGit('push', 'fork', 'main').exits(0, /warning: .*another remote has already/);
  },

  'no replace ref hides a secret'(sandbox) {
    const repo = sandbox.publish();
    const clean = repo.head(`HEAD:${batchOf('first')}`);
    repo.withoutHooks.record('leak', { details: TOKEN });
    repo.git('replace', repo.head(`HEAD:${batchOf('leak')}`), clean);
    repo.remove(batchOf('leak'));
    repo.withoutHooks.commit();
    repo.git('replace', '--graft', 'HEAD', 'origin/main');
    repo.tryGit('push').fails(/possible secret/);
    repo.tryCli('check', 'origin/main..HEAD').exits(1, /possible secret/);
  },

  'a password in a stale render is found behind its escapes'(sandbox) {
    const repo = sandbox.publish();
    repo.event('leak', { summary: ['password', 'v7*Qz_[k3]Tm9'].join('=') });
    repo.cli('render');
    repo.withoutHooks.git('commit', '-qm', 'x', 'HANDOFF.md');
    repo.remove(batchOf('leak'));
    repo.cli('sync', '--commit');
    repo.tryGit('push').fails(/HANDOFF\.md:\d+: .*possible secret/);
  },

  'every file under .handoff is scanned'(sandbox) {
    const repo = sandbox.publish();
    const paths = ['HANDOFF-001.md', 'archive/HANDOFF.old.md', 'events/notes.txt', 'notes/deep/x'];
    for (const path of paths) repo.write(`.handoff/${path}`, `notes\n${TOKEN}\n`);
    const places = paths.map((path) => new RegExp(`${path}:2: .*possible secret`));
    repo.tryCli('validate').exits(1, ...places);
    repo.tryCommit().fails(...places);
    repo.withoutHooks.commit();
    repo.tryGit('push').fails(...places);
  },

  'a forced push over commits that were never fetched says so'(sandbox) {
    const repo = sandbox.publish();
    const other = sandbox.clone('other');
    other.record('theirs');
    other.git('push');
    repo.tryGit('push', '--force').exits(0, /never fetched/);
  },
});

describe('git as it may be set up', {
  'beside a bare repository, no journal is begun and none is said to be missing'(sandbox) {
    sandbox.installed();
    sandbox.home.git('clone', '--quiet', '--bare', 'repo', 'project/.bare');
    const project = sandbox.home.in('project');
    project.write('.git', 'gitdir: ./.bare\n');
    for (const outcome of [
      project.tryAdd('todo', 'lost'),
      project.tryCli('status'),
      project.tryCli('init'),
    ])
      outcome.exits(2, /bare; run the command in one of its worktrees/);
    assert.ok(!project.has('.handoff'));
    assert.equal(project.status('--rev', 'HEAD').events, 1);
    project.cli('history', '--from-git', 'HEAD');
  },

  'core.safecrlf stops no commit over the files that we write'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    repo.sh(
      'git config core.autocrlf true; git config core.safecrlf true; git rm -rq --cached .; git reset -q --hard',
    );
    repo.add('todo', 'second');
    tick(repo, 'c', 1);
    repo.git('commit', '-qam', 'tick');
    repo.add('todo', 'third');
    repo.cli('sync', '--commit');
    assert.equal(repo.events('HEAD').length, 3);
    repo.assertSettled('HEAD~2..');
  },
  'with reftable, sync commits nothing in a stopped rebase': onlyIf(
    gitIsAtLeast(45),
    'needs git 2.45',
    (sandbox) => {
      const repo = sandbox.bare('repo', '--ref-format=reftable');
      repo.cli('install');
      repo.record('first');
      repo.record('second');
      repo.with({ GIT_SEQUENCE_EDITOR: 'sed -i s/pick/edit/' }).git('rebase', '-i', 'HEAD~1');
      repo.event('loose');
      repo.tryCli('sync', '--commit').exits(2, /under way/);
    },
  ),

  'a git-lfs rule for *.jsonl leaves the journal alone, and lfs.storage is honoured': needing(
    ['git-lfs'],
    (sandbox) => {
      const repo = sandbox.bare();
      repo.git('lfs', 'install', '--local', '--skip-repo');
      repo.git('config', 'lfs.storage', sandbox.home.path('storage'));
      repo.write('.gitattributes', '*.jsonl filter=lfs diff=lfs merge=lfs -text\n');
      repo.tryCli('install').exits(0, /"lfs" filter does not apply/);
      repo.write('data.jsonl', 'large');
      repo.record('first');
      repo.assertSettled();
      sandbox.publish(repo);
      assert.equal(sandbox.home.sh('cat origin.git/lfs/objects/*/*/*'), 'large');
    },
  ),

  'a later git-lfs rule is put above ours, and a pointer in the journal is called one'(sandbox) {
    const repo = sandbox.installed();
    repo.append('.gitattributes', '*.jsonl filter=lfs diff=lfs merge=lfs -text\n');
    repo.tryCli('doctor').exits(0, /would renew.*\.gitattributes/);
    repo.cli('doctor', '--fix');
    repo.remove('.git/info/attributes');
    assert.match(
      repo.git('check-attr', 'filter', batchOf('first'), 'data.jsonl'),
      /unset\n.*lfs\n/,
    );
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 1\n`;
    repo.write(batchOf('first'), pointer);
    repo.tryCli('validate').exits(1, /first\.jsonl:1: a git-lfs pointer/, /1 fault/);
  },

  'a side that no driver can read leaves a conflict, with or without the runtime'(sandbox) {
    const repo = sandbox.installed();
    for (const [branch, encoding] of [
      ['side', 'utf16le'],
      ['main', 'utf8'],
    ]) {
      repo.switch('-C', branch, 'main');
      repo.write(HISTORY, Buffer.from(`${branch}\n`, encoding));
      repo.commit();
    }
    repo.tryGit('merge', 'side').exits(1, /CONFLICT/);
    repo.git('merge', '--abort');
    repo.remove('.git/handoff-hooks');
    repo.tryGit('merge', 'side').exits(1, /CONFLICT/);
  },
});

describe('failures', {
  "a damaged index is git's error, and no answer"(sandbox) {
    const repo = sandbox.installed();
    repo.add('blocker', 'x');
    repo.write('.git/index', 'damaged');
    repo.tryCli('sync', '--commit').exits(2, /index/);
    repo.tryCli('repair').exits(2, /index/);
  },

  'the library uses the folder that it is given, through a link too, and makes up none'(sandbox) {
    const ours = sandbox.installed('ours');
    const theirs = sandbox.installed('theirs');
    ours.write('deep/file', '');
    symlinkSync(ours.path('deep'), theirs.path('link'));
    const append = (folder) => {
      const code = `require("${PROJECT}").appendEvent("${folder}", { type: "todo", summary: "x", agent: { name: "a" } })`;
      return theirs.with({ GIT_DIR: theirs.path('.git') }).run('node', ['-e', code]);
    };
    append('link').exits(0);
    append('typo').fails(/typo is no folder/);
    const withEnv = `require("${PROJECT}").status("link", {}, { env: process.env }).then((it) => console.log(it.context))`;
    theirs.switch('--create', 'elsewhere');
    theirs
      .with({ GIT_DIR: theirs.path('.git') })
      .run('node', ['-e', withEnv])
      .exits(0, /^main$/m);
    assert.deepEqual(
      [ours.status().events, theirs.status().events, theirs.has('typo')],
      [2, 1, false],
    );
  },

  "a repository's schema is read in its own draft, or refused by name"(sandbox) {
    const repo = sandbox.installed();
    const validateWith = (schema) => {
      repo.write('.handoff/schema.json', JSON.stringify(schema));
      return repo.tryCli('validate');
    };
    const $schema = 'https://json-schema.org/draft/2019-09/schema';
    validateWith({ $schema, dependentRequired: { summary: ['details'] } }).exits(1, /details/);
    validateWith({ $schema: 'http://json-schema.org/draft-04/schema#' }).exits(
      1,
      /\$schema must name/,
    );
    validateWith({ $ref: '#' }).exits(1, /schema\.json:1: .*without end/);
    validateWith({ if: { required: ['id'] }, then: { $ref: '#' } }).exits(1, /without end/);

    validateWith({ properties: { summary: { pattern: '^(\\w+ ?)+$' } } }).exits(0);
    repo.tryAdd('todo', 'no!').exits(2, /summary must match/);
    const summary = 'The migration of the customer database has finished without errors.';
    repo.tryAdd('todo', summary).exits(2, /schema\.json: .* takes too long/);
    repo.event('pulled', { summary });
    repo.tryCli('status').exits(2, /schema\.json: .* takes too long/);
  },
});

describe('text', {
  'no history line holds live HTML or a link'(sandbox) {
    const repo = sandbox.installed();
    repo.cli('log', 'spec-verify', 'FAILED (\u001b[31m<img src=x> \\<b> \\\\<i> [a](b))');
    repo.write('openspec/changes/<u>/tasks.md', '');
    repo.commit();
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), [
      String.raw`FAILED (\<img src=x> \<b> \\\<i> [a]\(b))`,
      String.raw`change "\<u>" created (0 req, 0 tasks)`,
    ]);
  },

  'code in a history line stays as it is, unless it could be read as something else'(sandbox) {
    const repo = sandbox.installed();
    for (const text of ['`Option<String>`', 'a ` <b>', 'http://x/`<b>`', 'www.x.org<b>'])
      repo.cli('log', 'spec-verify', `FAILED (${text})`);
    assert.deepEqual(repo.outcomes(), [
      'FAILED (`Option<String>`)',
      'FAILED (a \\` \\<b>)',
      'FAILED (http\\://x/\\`\\<b>\\`)',
      'FAILED (www\\.x.org\\<b>)',
    ]);
  },

  'diff --markdown notifies nobody and hides nothing'(sandbox) {
    const repo = sandbox.installed();
    repo.event('a', { summary: 'ask @org/team_ on #12 a\u200bb\u{e0041}\u00ad 👩\u200d💻' });
    assert.match(
      repo.cli('diff', 'HEAD', '--markdown'),
      /ask `@org\/team_` on `#12` ab 👩\u200d💻 /,
    );
  },
});
