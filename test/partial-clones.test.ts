// Shallow clones, and those without old files or old trees.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { created, done, propose, tick, untick } from './support/openspec.ts';
import { describe } from './support/suite.ts';

function bloblessClone(sandbox) {
  sandbox.home.in('origin.git').git('config', 'uploadpack.allowFilter', 'true');
  return sandbox.clone('clone', { flags: ['--filter=blob:none'] });
}

/**
 * Fetches that `git commit` starts itself are not counted. After any hook that stages a file, it may ask
 * the remote for that file, if the file's object id begins like that of another new one.
 */
function fetchesDuring(repo, act) {
  repo.write('../trace', '');
  act(repo.with({ GIT_TRACE2_EVENT: repo.path('../trace') }));
  const events = repo.read('../trace').split('\n').filter(Boolean).map(JSON.parse);
  const fetches = events.filter(({ event, name }) => event === 'cmd_name' && name === 'fetch');
  const commit = events.find(({ hierarchy }) => hierarchy === 'commit');
  const byCommit = events.filter(
    ({ event, sid, argv }) =>
      event === 'child_start' && sid === commit?.sid && argv.includes('fetch'),
  );
  return fetches.length - byCommit.length;
}

const CLONES_WITHOUT_PAST = [
  '--depth=1',
  '--filter=blob:none',
  '--filter=tree:0',
  '--filter=tree:1',
];

/** Publishes the repository, and calls `check` with a clone of each kind that lacks its past. */
function inEachClone(sandbox, repo, check) {
  sandbox.publish(repo);
  sandbox.home.in('origin.git').git('config', 'uploadpack.allowFilter', 'true');
  for (const [index, flag] of CLONES_WITHOUT_PAST.entries())
    check(sandbox.clone(`clone${index}`, { flags: [flag] }), flag);
}

function commitEach(repo, ...acts) {
  for (const act of acts) {
    act(repo, 'c', 1);
    repo.commit();
  }
  return repo;
}

/** Commits, makes sure that nothing was fetched, and returns what the hooks said. */
function commitOffline(clone, flag) {
  let outcome;
  const fetches = fetchesDuring(clone, (traced) => (outcome = traced.commit()));
  assert.equal(fetches, 0, flag);
  return outcome.output;
}

describe('a clone that lacks its past', {
  'logs a task that is ticked again, says why it may be wrong, and fetches nothing'(sandbox) {
    const tickAnother = (repo) => tick(repo, 'c', 2);
    const repo = commitEach(sandbox.installed(), propose, tick, untick, tickAnother);
    inEachClone(sandbox, repo, (clone, flag) => {
      tick(clone, 'c', 1);
      assert.match(commitOffline(clone, flag), /logged 1 tick again: .* cannot see/, flag);
      const expected = [1, 2, 1].map((number) => done('c', number));
      assert.deepEqual(clone.outcomes().slice(1), expected, flag);
    });
  },

  'logs each of several ticks, and that of a change which is proposed again'(sandbox) {
    const drop = (repo) => repo.remove('openspec');
    inEachClone(sandbox, commitEach(sandbox.installed(), propose, tick, drop), (clone, flag) => {
      commitEach(clone, propose, tick, untick, tick);
      assert.equal(clone.outcomes().filter((line) => line === done('c', 1)).length, 3, flag);
    });
  },

  "does not double a line in the hooks' words that it has pushed ahead of the tick"(sandbox) {
    inEachClone(sandbox, commitEach(sandbox.installed(), propose, tick, untick), (clone, flag) => {
      for (const number of [2, 1]) {
        clone.cli('log', 'openspec-apply-change', done('c', number));
        clone.commit();
        clone.git('push', 'origin', `HEAD:refs/heads/${basename(clone.folder)}`);
        tick(clone, 'c', number);
        assert.equal(commitOffline(clone, flag), '', flag);
      }
      const expected = [1, 2, 1].map((number) => done('c', number));
      assert.deepEqual(clone.outcomes().slice(1), expected, flag);
    });
  },

  'finds a line that was written ahead before it was made, and fetches nothing'(sandbox) {
    const repo = commitEach(sandbox.installed(), propose, tick);
    repo.cli('log', 'openspec-apply-change', 'task 1.2 done');
    repo.commit();
    inEachClone(sandbox, repo, (clone, flag) => {
      tick(clone, 'c', 2);
      assert.equal(commitOffline(clone, flag), '', flag);
      assert.deepEqual(clone.outcomes().slice(1), [done('c', 1), 'task 1.2 done'], flag);
    });
  },

  'takes a move in two commits of its own for no proposal'(sandbox) {
    inEachClone(sandbox, commitEach(sandbox.installed(), propose, tick), (clone, flag) => {
      clone.sh('mv openspec/changes/c openspec/changes/d; git commit -qam half');
      assert.equal(commitOffline(clone, flag), '', flag);
      assert.deepEqual(clone.outcomes(), [created('c'), done('c', 1)], flag);
    });
  },

  'leaves a move that it is cut off in to a whole clone, and logs a real proposal'(sandbox) {
    const repo = commitEach(sandbox.installed(), propose, tick);
    repo.sh('mv openspec/changes/c openspec/changes/d; git commit -qam half');
    repo.write('openspec/changes/e/tasks.md', '- [ ] 1.1 other\n');
    repo.withoutHooks.commit();
    sandbox.publish(repo);
    const clone = sandbox.clone('clone', { flags: ['--depth=2'] });
    clone.tryCli('sync').exits(0, /change "d" is not logged: it may be "c" moved/);
    const expected = [created('c'), done('c', 1), 'change "e" created (0 req, 1 tasks)'];
    assert.deepEqual(clone.outcomes(), expected);
  },
});

describe('a partial clone', {
  'logs a second tick, and fetches nothing old'(sandbox) {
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

  "fetches another revision's journal in one batch"(sandbox) {
    const repo = sandbox.diverged();
    sandbox.publish(repo).git('push', 'origin', 'feature');
    const read = (clone) =>
      assert.match(clone.cli('status', '--rev', 'origin/feature'), /about f3/);
    assert.equal(fetchesDuring(bloblessClone(sandbox), read), 1);
  },

  'that is offline still records that an item is done'(sandbox) {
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
