import assert from 'node:assert/strict';
import fc from 'fast-check';
import { archivable } from '../src/journal/chains.ts';
import { batchOf } from './support/checkout.ts';
import { journals, runs } from './support/events.ts';
import { entriesOf, stateOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

const gone = { branch: 'gone' };

/** A closed chain of three events in two files, beside the open `first`. */
function withOldChain(sandbox) {
  const repo = sandbox.installed();
  repo.event('todo', { type: 'todo', git: gone, details: 'x'.repeat(2000), custom: { n: 1 } });
  repo.event('passed', { type: 'validation', git: gone, path: batchOf('end') });
  repo.record('end', { type: 'status', git: gone, resolves: ['todo'], context_status: 'merged' });
  return repo;
}

/** The blocker `bug` and the commit `fix` that resolves it. `revert` is a branch from there, and main has archived both. */
function withArchivedFix(sandbox, name) {
  const repo = sandbox.installed(name);
  repo.record('bug', { details: 'x'.repeat(2000) });
  repo.write('fix.txt', 'fixed\n');
  repo.record('fix', { type: 'status', resolves: ['bug'] });
  repo.git('tag', 'fix');
  repo.event('filler', { type: 'status', details: 'y'.repeat(9000) });
  repo.record('later', { type: 'status', ts: '2026-05-01T00:00:00Z' });
  repo.git('branch', 'revert');
  repo.cli('archive', '--before', '2026-04');
  repo.commit();
  return repo;
}

const REVERT = 'git switch -q revert; git revert --no-edit fix';
const OUT_OF_DATE = /a reverted commit had events that are archived.*`git handoff repair`/;
const blockersOf = (repo) => repo.status().blockers.map(({ ref }) => ref);

describe('a revert of what is archived', {
  'reopens the blocker however the two meet, and for good'(sandbox) {
    const meetings = {
      'merge of the revert': `${REVERT}; git switch -q main; git merge --no-edit revert`,
      'merge of the archive': `${REVERT}; git merge --no-edit main`,
      'squash of the revert': `${REVERT}; git switch -q main; git merge --squash revert; git commit --no-edit`,
      'squash of the archive': `${REVERT}; git merge --squash main; git commit --no-edit`,
      'rebase of the revert': `${REVERT}; git rebase main`,
      'rebase of the archive': `${REVERT}; git rebase revert main`,
      'revert after the archive': 'git revert --no-edit fix',
    };
    for (const [name, script] of Object.entries(meetings)) {
      const repo = withArchivedFix(sandbox, name);
      repo.run('sh', ['-ec', script]).exits(0, OUT_OF_DATE);
      repo.assertClean();
      repo.cli('sync', '--commit');
      repo.cli('repair');
      repo.assertSettled();
      assert.deepEqual(blockersOf(repo).sort(), ['bug', 'first'], name);
    }
  },

  'of a merge reopens it too'(sandbox) {
    const repo = sandbox.installed();
    repo.record('bug');
    repo.switch('--create', 'topic');
    repo.write('fix.txt', 'fixed\n');
    repo.record('fix', { type: 'status', resolves: ['bug'] });
    repo.sh('git switch -q main; git merge -q --no-ff --no-edit topic; git tag merge');
    repo.record('later', { type: 'status', ts: '2026-05-01T00:00:00Z' });
    repo.cli('archive', '--before', '2026-04');
    repo.commit();
    // Git stops on an event file that the archiving has emptied.
    repo.sh('git revert --no-edit -m 1 merge || git commit -a --no-edit');
    repo.cli('repair');
    assert.deepEqual(blockersOf(repo).sort(), ['bug', 'first']);
  },

  'is undone by a revert of the revert'(sandbox) {
    for (const script of [`${REVERT}; git merge --no-edit main`, 'git revert --no-edit fix']) {
      const repo = withArchivedFix(sandbox, `repo${script.length}`);
      repo.sh(script);
      repo.cli('sync', '--commit');
      repo.git('revert', '--no-edit', ':/This reverts');
      repo.cli('sync', '--commit');
      assert.deepEqual(
        [blockersOf(repo), repo.cli('validate').includes('repeats')],
        [['first'], false],
      );
    }
  },

  'is named by a fast-forward, and mended by sync, once'(sandbox) {
    const repo = withArchivedFix(sandbox);
    repo.withoutHooks.sh(`${REVERT}; git merge --no-edit main; git switch -q main`);
    repo.tryGit('merge', 'revert').exits(0, OUT_OF_DATE);
    repo.assertClean();
    assert.match(repo.cli('sync', '--commit'), /copied in event bug/);
    repo.record('real-fix', { type: 'status', resolves: ['bug'] });
    repo.cli('archive', '--before', '2026-04');
    assert.doesNotMatch(repo.cli('sync', '--commit'), /copied/);
    assert.equal(repo.ids('HEAD'), 'first later');
  },

  'reopens nothing if it kept the events, or if they came back'(sandbox) {
    const ways = {
      kept: 'git switch -q revert; git revert -n fix; git checkout HEAD -- .handoff; git commit --no-edit',
      reapplied: `${REVERT}; git revert --no-edit HEAD`,
      picked: `${REVERT}; git cherry-pick fix`,
      overruled: `${REVERT}; git switch -qc ours HEAD^; git merge -s ours --no-edit revert; git cherry-pick main`,
      backported: 'git switch -qC revert fix^; git cherry-pick -x fix; git revert --no-edit HEAD',
      squashed: `${REVERT}; git revert --no-edit HEAD; git switch -qc squash main; git merge --squash revert; git commit --allow-empty --no-edit`,
    };
    for (const [name, script] of Object.entries(ways)) {
      const repo = withArchivedFix(sandbox, name);
      repo.sh(`${script}; git merge --no-edit main`);
      repo.cli('repair');
      assert.deepEqual(blockersOf(repo), ['first'], name);
    }
  },

  'starts no Node if it is a revert of code alone'(sandbox) {
    const repo = withArchivedFix(sandbox);
    repo.append('app.txt', 'two\n');
    repo.commit();
    const revert = repo.with({ HANDOFF_TRACE: '1' }).tryGit('revert', '--no-edit', 'HEAD');
    revert.exits(0, /no watched path has changed/);
  },
});

describe('archive', {
  'what a stacked branch brings back as open is named, and closed again by repair or sync'(
    sandbox,
  ) {
    for (const command of ['repair', 'sync']) {
      const repo = sandbox.installed(command);
      repo.switch('--create', 'stacked');
      repo.record('down', { details: 'x' });
      repo.sh('git switch -q main; git merge -q --squash stacked; git commit -qm squash');
      repo.record('up', { type: 'status', resolves: ['down'], details: 'y'.repeat(2000) });
      repo.record('later', { ts: '2026-05-01T00:00:00Z' });
      repo.cli('archive', '--before', '2026-04');
      repo.commit();
      repo.tryGit('merge', '--no-edit', 'stacked').exits(0, /finished and archived/);
      assert.match(repo.cli(command), /copied in event up from the archive/);
      assert.deepEqual(
        repo.status().blockers.map(({ ref }) => ref),
        ['later', 'first'],
      );
      repo.assertFresh();
    }
  },

  'the close of an abandoned branch stays for as long as the branch does'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'gone');
    repo.record('dead-end', { git: gone });
    repo.switch('main');
    repo.record('end', {
      type: 'status',
      git: gone,
      context_status: 'abandoned',
      ts: '2026-03-20T00:00:00Z',
    });
    repo.cli('archive', '--before', '2026-04');
    assert.deepEqual(
      repo.status('--all').blockers.map(({ ref }) => ref),
      ['first'],
    );
    repo.git('branch', '-D', 'gone');
    assert.match(repo.cli('archive', '--before', '2026-04'), /moved 1 event/);
  },
  'for any journal and cut-off, the state stays the same and no reference dangles'() {
    let moved = 0;
    fc.assert(
      fc.property(journals(40), fc.integer({ min: 0, max: 5 }), (events, month) => {
        const cutoff = Date.UTC(2026, month) * 1000;
        const leaving = archivable(entriesOf(events), cutoff);
        const staying = events.filter(({ id }) => !leaving.some((entry) => entry.id === id));
        const [before, after] = [events, staying].map((each) => ({
          ...stateOf(each),
          validations: undefined,
        }));
        assert.deepEqual(after, before);
        assert.deepEqual(
          [
            entriesOf(staying).filter((entry) => entry.unknownRefs),
            entriesOf(events.filter((each) => !staying.includes(each))).filter(
              (entry) => entry.unknownRefs,
            ),
          ],
          [[], []],
        );
        assert.ok(leaving.every(({ time }) => time < cutoff));
        moved += leaving.length;
      }),
      runs(1000),
    );
    assert.ok(moved > 1000);
  },

  'events move byte for byte, and the result pushes'(sandbox) {
    const repo = sandbox.publish(withOldChain(sandbox));
    const lines = repo.read(batchOf('todo')) + repo.read(batchOf('end'));
    repo.tryCli('archive', '--before', '2026-3').exits(2, /--before 2026-01/);
    assert.match(
      repo.cli('archive', '--before', '2026-03') +
        repo.cli('archive', '--before', '2026-04', '--dry-run'),
      /no closed chain.*\nwould move 3 events/,
    );
    repo.assertClean();
    repo.cli('archive', '--before', '2026-04');
    assert.deepEqual([repo.ids(), repo.sh('cat .handoff/archive/2026-03/*')], ['first', lines]);
    repo.commit();
    repo.assertSettled();
    repo.git('push');
  },

  "an older branch's appends stay live, and archived events stay away"(sandbox) {
    const repo = withOldChain(sandbox);
    repo.switch('--create', 'old');
    repo.event('beside');
    repo.event('late', { path: batchOf('todo') });
    repo.record('later', { path: batchOf('end') });
    repo.switch('main');
    repo.cli('archive', '--before', '2026-04');
    repo.commit();
    assert.equal(repo.status('--all').events, 4);
    repo.tryGit('merge', 'old').fails(/modify\/delete/);
    repo.cli('repair');
    repo.git('commit', '--no-edit');
    assert.equal(repo.ids('HEAD'), 'beside first late later');
    repo.assertSettled();
  },

  'an interrupted run loses nothing, and the next one finishes it'(sandbox) {
    const repo = withOldChain(sandbox);
    repo.cli('archive', '--before', '2026-04');
    // As if it had stopped after removing the resolver, but before removing its target.
    repo.git('restore', batchOf('todo'));
    repo.write('.handoff/archive/unfinished.txt', 'todo\npassed\nend\n');
    repo.tryCli('validate').exits(1, /unfinished\.txt:1: .*git handoff archive/);
    repo.tryCommit().fails(/unfinished/);
    repo.cli('archive', '--before', '2026-04');
    assert.deepEqual(
      [
        repo.ids(),
        repo.sh('cat .handoff/archive/*/*').split('\n').length - 1,
        repo.has('.handoff/archive/unfinished.txt'),
      ],
      ['first', 3, false],
    );
  },
});
