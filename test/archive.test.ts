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
