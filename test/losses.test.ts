// Ways in which an event, a line or a secret could go astray under default settings.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { batchOf, HISTORY, PROJECT } from './support/checkout.ts';
import { TOKEN } from './support/events.ts';
import { gitIsAtLeast } from './support/machine.ts';
import { done, propose, tick, untick } from './support/openspec.ts';
import { describe, needing, onlyIf } from './support/suite.ts';

const FINISHED_LONG_AGO = { ts: '2025-01-02T00:00:00Z', status: 'done' };
const SUFFIXED = /-[0-9a-f]{12}-[0-9a-f]{6}\.jsonl$/;

function leakAndCleanUp(repo) {
  repo.withoutHooks.record('leak', { details: TOKEN });
  repo.withoutHooks.git('push');
  repo.remove(batchOf('leak'));
  repo.commit('Handoff-Rewrite: revoked');
}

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

function bloblessClone(sandbox) {
  sandbox.home.in('origin.git').git('config', 'uploadpack.allowFilter', 'true');
  return sandbox.clone('clone', { flags: ['--filter=blob:none'] });
}

function fetchesDuring(repo, act) {
  repo.write('../trace', '');
  act(repo.with({ GIT_TRACE: repo.path('../trace') }));
  return repo.read('../trace').match(/built-in: git fetch/g)?.length ?? 0;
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

  "an aborted commit's line goes with its tick, however many commits later, and a committed one stays"(
    sandbox,
  ) {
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
});

describe("an aborted commit's line", {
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
    repo.tryGit('rebase', '--continue').exits(0, /without its transition.*task 1\.1 done/);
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
    repo.commit('wip', '--no-verify').exits(0, /without its transition.*task 1\.1 done/);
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

describe('a partial clone that is offline', {
  'still records that an item is done'(sandbox) {
    const repo = sandbox.publish();
    repo.switch('--create', 'topic');
    repo.record('theirs');
    repo.git('push', 'origin', 'topic');
    const clone = bloblessClone(sandbox);
    sandbox.home.sh('mv origin.git away.git');
    clone.tryAdd('change', 'done', '--resolve', 'first').exits(0, /other branches were not/);
    assert.deepEqual(clone.status().blockers, []);
  },
});

describe('files that would never reach the team', {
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
  'is not taken for a branch that is gone'(sandbox) {
    const repo = sandbox.installed();
    repo.record('theirs', { git: { branch: 'topic' } });
    repo.write('.git/refs/heads/topic', '');
    repo.tryCli('close', '--gone', '--agent', 'a').exits(2, /refs\/heads\/topic/);
    assert.equal(repo.status().blockers.length, 2);
  },
});

describe('what a push sends', {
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

  'a blobless or shallow clone logs a second tick, and fetches nothing old'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    for (const number of [1, 2]) {
      tick(repo, 'c', number);
      repo.commit();
    }
    sandbox.publish(repo);
    for (const clone of [
      bloblessClone(sandbox),
      sandbox.clone('shallow', { flags: ['--depth=1'] }),
    ]) {
      untick(clone, 'c', 1);
      clone.commit();
      tick(clone, 'c', 1);
      assert.equal(
        fetchesDuring(clone, (traced) => traced.commit()),
        0,
      );
      assert.deepEqual(
        clone.outcomes().slice(1),
        [1, 2, 1].map((number) => done('c', number)),
      );
    }
  },

  "a blobless clone fetches another revision's journal in one batch"(sandbox) {
    const repo = sandbox.diverged();
    sandbox.publish(repo).git('push', 'origin', 'feature');
    const read = (clone) =>
      assert.match(clone.cli('status', '--rev', 'origin/feature'), /about f3/);
    assert.equal(fetchesDuring(bloblessClone(sandbox), read), 1);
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

  'diff --markdown notifies nobody and hides nothing'(sandbox) {
    const repo = sandbox.installed();
    repo.event('a', { summary: 'ask @org/team_ on #12 a\u200bb\u{e0041}\u00ad 👩\u200d💻' });
    assert.match(
      repo.cli('diff', 'HEAD', '--markdown'),
      /ask `@org\/team_` on `#12` ab 👩\u200d💻 /,
    );
  },
});
