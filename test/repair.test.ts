import assert from 'node:assert/strict';
import { batchOf, HISTORY } from './support/checkout.ts';
import { eventLine } from './support/events.ts';
import { describe } from './support/suite.ts';

/** Two branches that conflict in all three kinds of file, in a clone where git merges them as text. */
function conflicted(sandbox, clashing = false) {
  const repo = sandbox.installed();
  for (const branch of ['theirs', 'ours']) {
    repo.switch('--create', branch, 'main');
    repo.append(HISTORY, `2026-03-01 10:0${branch.length}  spec-verify  ${branch}\n`);
    repo.write('app.txt', branch);
    repo.record(clashing ? 'clash' : branch, { path: batchOf('first'), summary: branch });
  }
  repo.cli('uninstall');
  repo.commit();
  repo.tryGit('merge', 'theirs').fails();
  return repo;
}

describe('repair', {
  'finishes a merge in a clone without the drivers, around a conflict that is not ours'(sandbox) {
    const repo = conflicted(sandbox);
    repo.cli('log', 'spec-verify', 'written meanwhile');
    repo.tryCli('sync', '--commit').exits(2, /repair/);
    repo.tryCli('repair').exits(0, /resolve app\.txt/);
    assert.equal(repo.git('diff', '--name-only'), 'app.txt\napp.txt\n');
    repo.commit();
    assert.deepEqual(
      [repo.ids('HEAD'), repo.outcomes()],
      ['first ours theirs', ['ours', 'theirs', 'written meanwhile']],
    );
    repo.assertSettled();
  },

  'leaves a real disagreement to a person, and then finishes'(sandbox) {
    const repo = conflicted(sandbox, true);
    repo.tryCli('repair').exits(1, /a person must choose in .*first\.jsonl/);
    repo.replace(batchOf('first'), /<{7}.*\n(.*\n)[^]*/, '$1');
    repo.cli('repair');
    repo.commit();
    repo.assertSettled();
  },

  'finishes an octopus merge'(sandbox) {
    const repo = sandbox.installed();
    for (const branch of ['a', 'b']) {
      repo.switch('--create', branch, 'main');
      repo.record(branch);
    }
    repo.switch('main');
    repo.tryGit('merge', 'a', 'b').fails();
    repo.cli('repair');
    repo.git('commit', '--no-edit');
    assert.equal(repo.ids('HEAD'), 'a b first');
    repo.assertSettled();
  },

  'brings back a new batch that git moved after a folder that was archived by hand'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'old');
    repo.record('late');
    repo.switch('main');
    repo.sh('mkdir -p .handoff/archive; git mv .handoff/events/2026-03 .handoff/archive/2026-03');
    repo.record('other', { path: '.handoff/events/2026-04/other.jsonl' });
    repo.tryGit('merge', 'old').fails(/file location/);
    repo.cli('repair');
    repo.git('commit', '--no-edit');
    assert.equal(repo.ids('HEAD'), 'late other');
    repo.assertSettled();
  },

  'moves a torn line aside, and drops duplicates and what the Python helper cannot read'(sandbox) {
    const repo = sandbox.installed();
    const odd = eventLine('odd', { summary: 'a\u2028b' }).replace('}\n', ',  "n": 1.50}\n');
    repo.write(batchOf('mess'), `\uFEFF${odd}${repo.read(batchOf('first'))}{"v":1,"id":"torn`);
    repo
      .tryCli('validate')
      .exits(1, /mess\.jsonl:3: the last line is cut short; run `git handoff repair`/);
    const [, saved] = /torn line to (.*)/.exec(repo.cli('repair'));
    assert.deepEqual(
      [repo.read(batchOf('mess')), repo.read(saved)],
      [odd.replace('\u2028', '\\u2028'), '{"v":1,"id":"torn'],
    );
    assert.match(repo.cli('validate'), /0 faults, 0 warnings/);
    assert.match(repo.cli('repair'), /nothing needed repair/);
  },

  'touches no line that needs judgement'(sandbox) {
    const repo = sandbox.installed();
    const content = `{oops}\n${eventLine('lost', { resolves: ['nowhere'] })}`;
    repo.write(batchOf('bad'), content);
    repo
      .tryCli('repair')
      .exits(1, /bad\.jsonl:1: not valid JSON/, /bad\.jsonl:2: unknown reference nowhere/);
    assert.equal(repo.read(batchOf('bad')), content);
  },

  'copies a missing target, and its own targets, from git history'(sandbox) {
    const repo = sandbox.diverged();
    repo.switch('feature');
    repo.record('middle', { supersedes: ['f1'], type: 'plan' });
    repo.record('fix', { type: 'validation', resolves: ['middle'] });
    repo.switch('main');
    repo.git('cherry-pick', 'feature');
    repo.cli('repair');
    assert.equal(repo.ids(), 'f1 first fix m1 middle');
    repo.commit();
    repo.git('merge', 'feature');
    assert.match(repo.cli('validate'), /7 events: 0 faults, 0 warnings/);
  },

  'does not bring back what was removed on purpose'(sandbox) {
    const repo = sandbox.installed();
    repo.record('fix', { type: 'validation', resolves: ['first'] });
    repo.remove(batchOf('first'));
    repo.commit('Handoff-Rewrite: it named a customer');
    repo.tryCli('repair').exits(1, /unknown reference first/);
    assert.equal(repo.ids(), 'fix');
  },

  'copies an archived target back with its chain, so nothing reopens'(sandbox) {
    const repo = sandbox.installed();
    repo.write(
      '.handoff/archive/old.jsonl',
      eventLine('old', { next_actions: ['a', 'b'] }) +
        eventLine('closer', { type: 'change', resolves: ['old'] }),
    );
    repo.event('late', { type: 'change', resolves: ['old#next:1'] });
    repo.tryCli('validate').exits(0, /old#next:1 is archived/);
    repo.cli('repair');
    assert.deepEqual(
      [repo.ids(), repo.status().blockers.length, repo.status().actions],
      ['closer first late old', 1, []],
    );
  },
});
