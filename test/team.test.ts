import assert from 'node:assert/strict';
import fc from 'fast-check';
import { batchOf } from './support/checkout.ts';
import { runs } from './support/events.ts';
import { describe } from './support/suite.ts';

const move = fc.record({
  clone: fc.nat(2),
  other: fc.nat(2),
  action: fc.constantFrom('commit', 'commit', 'commit', 'merge', 'rebase', 'pick'),
  choice: fc.nat(99),
});

describe('a team at random', {
  'after commits, merges, rebases and picks across three clones, every commit is fresh and every event is there once'(
    sandbox,
  ) {
    const start = sandbox.installed().head();
    fc.sample(fc.array(move, { minLength: 30, maxLength: 30 }), runs(2)).forEach((moves, round) => {
      const clones = [0, 1, 2].map((index) => sandbox.installed(`clone ${round} ${index}`));
      const written = ['first'];
      for (const { clone, other, action, choice } of moves) {
        const repo = clones[clone];
        repo.git('fetch', '--quiet', clones[other].folder, 'main');
        const missing = repo
          .git('rev-list', '--no-merges', 'HEAD..FETCH_HEAD')
          .split('\n')
          .filter(Boolean);
        if (action === 'commit' || missing.length === 0) {
          const known = repo.ids('HEAD').split(' ');
          written.push(`e${written.length}`);
          repo.record(written.at(-1), {
            path: batchOf(`shared${choice % 3}`),
            ...(choice % 4 === 0 && { resolves: [known[choice % known.length]] }),
          });
        } else if (action === 'pick') {
          repo.git('cherry-pick', '--keep-redundant-commits', missing[choice % missing.length]);
        } else {
          repo.git(action, 'FETCH_HEAD');
        }
        repo.assertClean();
      }
      for (const other of clones.slice(1))
        clones[0].git('pull', '--no-rebase', other.folder, 'main');
      assert.equal(clones[0].ids('HEAD'), written.sort().join(' '));
      clones[0].assertSettled(`${start}..HEAD`);
    });
  },
});
