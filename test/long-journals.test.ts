// The short cuts that only a long journal, a long history or many branches take.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { HISTORY } from './support/checkout.ts';
import { eventLine } from './support/events.ts';
import { describe } from './support/suite.ts';

const OLD = '.handoff/events/2020-01';
const TOKEN = `ghp_${'aB3dE5gH7jK9mN1pQ'.repeat(2)}xY`;

function commitCode(repo, ...flags) {
  repo.append('app.txt', 'more\n');
  repo.git('add', 'app.txt');
  return repo
    .with({ HANDOFF_TRACE: '1' })
    .tryGit('commit', '-qm', 'code', ...flags)
    .exits(0).stderr;
}

/** The first commit takes the note, and the second goes by it. */
function settle(repo) {
  commitCode(repo);
  return commitCode(repo);
}

/** So many recent files that the month of 2020 is settled. */
function withSettledMonth(sandbox) {
  const repo = sandbox.installed();
  for (let n = 0; n < 200; n++) repo.event(`e${n}`, { type: 'change' });
  repo.event('newest', { path: '.handoff/events/2026-04/newest.jsonl' });
  repo.event('old', { path: `${OLD}/old.jsonl` });
  repo.write('.handoff/archive/2019-01/a.jsonl', eventLine('archived'));
  repo.commit();
  const trace = settle(repo);
  assert.match(trace, /old months are settled/);
  assert.doesNotMatch(trace, /--no-optional-locks status .*2020-01|not staged/);
  return repo;
}

describe('settled months', {
  'hide no event that is left behind'(sandbox) {
    const repo = withSettledMonth(sandbox);
    const paths = [
      `${OLD}/late.jsonl`,
      `${OLD}/deeper/late.jsonl`,
      `${OLD}/deeper/later.jsonl`,
      '.handoff/archive/2019-01/b.jsonl',
      '.handoff/events/2020-02/new-month.jsonl',
      '.handoff/events/2026-04/newest.jsonl',
      `${OLD}/old.jsonl`,
      '.handoff/archive/2019-01/a.jsonl',
      '.handoff/events/loose.JSONL',
      '.handoff/events/other/x.jsonl',
    ];
    for (const [index, path] of paths.entries()) {
      settle(repo);
      repo.event(`late${index}`, { path });
      assert.ok(commitCode(repo).includes(`in this commit: ${path};`), path);
      assert.ok(commitCode(repo).includes(path), `${path}, again`);
      repo.commit();
      assert.doesNotMatch(commitCode(repo), /not staged/);
    }
  },

  'hide no event that is copied in with the times of its folders'(sandbox) {
    const repo = withSettledMonth(sandbox);
    for (const month of ['2020-01', '2026-05']) {
      settle(repo);
      repo.event(month, { path: `.handoff/events/${month}/copied.jsonl` });
      repo.run('touch', ['-t', '202001010000', '.handoff/events', `.handoff/events/${month}`]);
      assert.match(commitCode(repo), /not staged.*copied\.jsonl/);
      repo.commit();
    }
  },

  'are looked at again when the index loses one of their files'(sandbox) {
    const repo = withSettledMonth(sandbox);
    repo.git('rm', '-q', '--cached', `${OLD}/old.jsonl`);
    assert.match(commitCode(repo), /not staged.*old\.jsonl/);
  },

  'of thousands of files hide an edit in place from no commit, push or other worktree'(sandbox) {
    const repo = withSettledMonth(sandbox);
    for (let n = 0; n <= 5000; n++) repo.write(`${OLD}/${'long-name-'.repeat(5)}${n}.jsonl`, '');
    repo.commit();
    sandbox.publish(repo);
    repo.git('worktree', 'add', '-q', '../side');
    const side = repo.in('../side');
    side.event('staged', { path: `${OLD}/staged.jsonl` });
    side.git('add', '--all');
    side.event('untracked', { path: `${OLD}/untracked.jsonl` });
    side.event('appended', { path: `${OLD}/old.jsonl` });
    const expected = ['appended', 'first', 'newest', 'old', 'staged', 'untracked'];
    const temporary = sandbox.home.path('temporary');
    const refsWith = (TMPDIR) =>
      repo
        .with({ TMPDIR })
        .status('--all')
        .blockers.map(({ ref }) => ref)
        .sort();
    assert.deepEqual(refsWith(temporary), expected, 'with nowhere to copy the index');
    mkdirSync(temporary);
    assert.deepEqual(refsWith(temporary), expected);
    assert.deepEqual(readdirSync(temporary), []);

    assert.match(settle(repo), /old months are settled/);
    repo.event('late', { path: `${OLD}/late.jsonl` });
    assert.match(commitCode(repo), /not staged.*late\.jsonl/);
    repo.commit();
    assert.match(settle(repo), /old months are settled/);
    repo.event('by-hand', { path: `${OLD}/old.jsonl` });
    assert.match(commitCode(repo), /not staged.*old\.jsonl/);
    assert.match(repo.tryGit('push').exits(0).stderr, /stay behind.*old\.jsonl/);
  },

  'let commit -a take new events'(sandbox) {
    const repo = withSettledMonth(sandbox);
    repo.event('late');
    assert.match(commitCode(repo, '-a'), /old months are settled/);
    repo.assertSettled();
  },
});

describe('many branches and a long history', {
  'push --all checks the branches that need it, among those of code alone'(sandbox) {
    const repo = sandbox.publish();
    const branchWith = (name, change) => {
      repo.switch('-c', name, 'main');
      change();
      repo.withoutHooks.commit(name);
    };
    for (let n = 0; n < 6; n++) branchWith(`code${n}`, () => repo.append('app.txt', `${n}\n`));
    branchWith('forced', () => repo.event('published'));
    repo.withoutHooks.git('push', '-q', 'origin', 'forced');
    repo.git('reset', '-q', '--hard', 'code0');
    branchWith('leak', () => repo.event('leak', { details: TOKEN }));
    repo.git('commit', '-q', '--allow-empty', '-m', 'on top');
    const { stderr } = repo.with({ HANDOFF_TRACE: '1' }).tryGit('push', '--all', '--force').fails();
    assert.match(stderr, /published event published was edited or removed/);
    assert.match(stderr, /leak\.jsonl:1: commit/);
    // One walk for all, one for each of those two, and one for whichever branch comes first.
    assert.ok(stderr.match(/git log .*--sparse/g).length <= 4, stderr);
  },

  'a secret is found wherever in the history a commit puts it'(sandbox) {
    const repo = sandbox.installed();
    const lines = Array.from(
      { length: 200 },
      (_, n) => `2026-03-01 10:00  spec-verify            FAILED (${n})\n`,
    );
    repo.write(HISTORY, lines.join(''));
    repo.commit();
    for (const place of [0, 100, 199]) {
      repo.write(HISTORY, lines.with(place, lines[place].replace('\n', ` ${TOKEN}\n`)).join(''));
      repo.tryCommit().fails(new RegExp(`HISTORY\\.md:${place + 1}:`));
    }
  },
});
