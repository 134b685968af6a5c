// What is recorded while git waits in a merge or a rebase must outlast an abort, and not stand in its way.
import assert from 'node:assert/strict';
import { describe } from './support/suite.ts';

describe('a stopped operation', {
  'sync commits no new event between the steps of a rebase'(sandbox) {
    const repo = sandbox.diverged();
    repo.switch('feature');
    repo.tryGit('rebase', '--exec', 'false', 'main').fails();
    repo.event('tests-fail');
    repo.tryCli('sync', '--commit').exits(2, /--abort would take the new events/);
    repo.git('rebase', '--abort');
    assert.equal(repo.ids(), 'f1 f2 f3 first tests-fail');
  },

  'an event that is added at a stop does not take the name of a later step'(sandbox) {
    const repo = sandbox.installed();
    repo.add('todo', 'replayed later');
    repo.commit();
    const withBreak = repo.with({ GIT_SEQUENCE_EDITOR: 'sed -i 1ibreak' });
    withBreak.git('rebase', '--interactive', 'HEAD^');
    repo.add('todo', 'at the stop');
    repo.git('rebase', '--continue');
    assert.equal(repo.status().work.length, 2);
  },

  'a merge can be aborted after add --render and repair'(sandbox) {
    const repo = sandbox.diverged();
    for (const branch of ['feature', 'main']) {
      repo.switch(branch);
      repo.write('app.txt', `${branch}\n`);
      repo.commit();
    }
    repo.tryGit('merge', 'feature').fails(/CONFLICT/);
    repo.tryAdd('todo', 'merge is hard', '--render').exits(0, /stays as git has staged it/);
    repo.tryCli('repair');
    repo.git('merge', '--abort');
    assert.equal(repo.status().work.length, 1);
  },
});
