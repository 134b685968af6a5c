import assert from 'node:assert/strict';
import { HISTORY } from './support/checkout.ts';
import { TOKEN } from './support/events.ts';
import { created, done, propose, setPlan, tasksOf, tick, untick } from './support/openspec.ts';
import { describe, needing } from './support/suite.ts';

function proposed(sandbox) {
  const repo = sandbox.installed();
  propose(repo, 'c');
  repo.commit();
  return repo;
}

const agentWrites = (repo, tag, outcome) =>
  repo.append(HISTORY, `2026-03-01 10:00  ${tag}  ${outcome}\n`);
const step = (repo, act, ...flags) => {
  act();
  repo.commit('step', ...flags);
};

/** Commits the tick of a task with no label, and returns the outcome that should stand for it. */
function finishTask(repo, change, text, ownWords) {
  repo.replace(tasksOf(change), `[ ] ${text}`, `[x] ${text}`);
  if (ownWords) agentWrites(repo, 'openspec-apply-change', ownWords);
  repo.commit();
  return ownWords ?? `task done: ${text} (change "${change}")`;
}

describe('the history', {
  'each transition gets its line in the commit that makes it'(sandbox) {
    const repo = proposed(sandbox);
    step(repo, () => tick(repo, 'c', 1));
    step(repo, () => setPlan(repo, 'draft'));
    step(repo, () => setPlan(repo, 'approved'));
    step(repo, () => repo.write('.handoff/HANDOFF-004.md', 'x'));
    step(repo, () =>
      repo.sh(
        'mkdir openspec/changes/archive; mv openspec/changes/c openspec/changes/archive/2026-03-01-c',
      ),
    );
    assert.deepEqual(repo.outcomes(), [
      created('c'),
      done('c', 1),
      'entry E1 draft → approved',
      'HANDOFF-004.md created',
      'change "c" archived',
    ]);
    assert.match(repo.read(HISTORY), /^\d{4}-\d\d-\d\d \d\d:\d\d {2}openspec-propose {7}change/);
    repo.assertClean();
    assert.deepEqual(
      JSON.parse(repo.cli('history', '--from-git', 'HEAD', '--json')).map(({ outcome }) => outcome),
      repo.outcomes(),
    );
  },

  'doing a thing again is a new transition'(sandbox) {
    const repo = proposed(sandbox);
    for (const act of [tick, untick, tick]) step(repo, () => act(repo, 'c', 1));
    for (const state of ['a', 'b', 'a', 'b']) step(repo, () => setPlan(repo, state));
    step(repo, () =>
      repo.sh(
        'mkdir openspec/changes/archive; mv openspec/changes/c openspec/changes/archive/2026-03-01-c',
      ),
    );
    step(repo, () => propose(repo, 'c'));
    step(repo, () => tick(repo, 'c', 1));
    const expected = [
      created('c'),
      done('c', 1),
      done('c', 1),
      'entry E1 a → b',
      'entry E1 b → a',
      'entry E1 a → b',
      'change "c" archived',
      created('c'),
      done('c', 1),
    ];
    assert.deepEqual(repo.outcomes(), expected);
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), expected);
  },

  "an agent's own line counts once, in this commit or an earlier one"(sandbox) {
    const repo = proposed(sandbox);
    step(repo, () => setPlan(repo, 'a'));
    step(repo, () => propose(repo, 'd'));
    step(repo, () => {
      agentWrites(repo, 'openspec-apply-change', 'task 1.1 done: early, in my words');
      agentWrites(repo, 'plan-mode', 'entry E1 a -> b');
      agentWrites(repo, 'openspec-propose', 'change "e" created (9 req, 9 tasks)');
    });
    step(repo, () => [tick(repo, 'c', 1), setPlan(repo, 'b'), propose(repo, 'e')]);
    step(repo, () => [
      agentWrites(repo, 'openspec-apply-change', 'tasks 1.2, 1.3 done'),
      tick(repo, 'c', 2),
      tick(repo, 'c', 3),
      tick(repo, 'd', 2),
    ]);
    step(repo, () => tick(repo, 'd', 1));
    assert.deepEqual(repo.outcomes().slice(5), ['tasks 1.2, 1.3 done', done('d', 2), done('d', 1)]);
    assert.match(repo.cli('sync'), /in sync/);
  },

  "of several unlabelled tasks ticked at once, an agent's line stands for the one that it describes"(
    sandbox,
  ) {
    const repo = sandbox.installed();
    const texts = ['Parse the flags', 'Write the docs', 'Test the parser', 'Ship it'];
    const writeTasks = (mark) =>
      repo.write(tasksOf('c'), texts.map((text) => `- [${mark}] ${text}\n`).join(''));
    step(repo, () => writeTasks(' '));
    const ownWords = ['task done: the docs are written', 'task 3 done: parser is tested'];
    for (const outcome of ownWords) agentWrites(repo, 'openspec-apply-change', outcome);
    step(repo, () => writeTasks('x'));
    const derived = [texts[0], texts[3]].map((text) => `task done: ${text} (change "c")`);
    assert.deepEqual(repo.outcomes().slice(1), [...ownWords, ...derived]);
    repo.commit('again', '--amend');
    assert.match(repo.cli('sync'), /in sync/);
    assert.equal(repo.outcomes().length, 5);
  },

  'a line in other words waits for the unlabelled task that it describes, and counts once'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    const texts = ['Write the docs', 'Parse the flags', 'Ship the package'];
    const mark = (text, box) =>
      repo.replace(tasksOf('c'), new RegExp(`\\[.\\] ${text}`), `[${box}] ${text}`);
    step(repo, () => repo.write(tasksOf('c'), texts.map((text) => `- [ ] ${text}\n`).join('')));
    const ownWords = ['task done: docs written (change "c")', 'task done: shipped'];
    for (const outcome of ownWords) agentWrites(repo, 'openspec-apply-change', outcome);
    for (const index of [1, 0, 2]) step(repo, () => mark(texts[index], 'x'));
    const derived = (index) => `task done: ${texts[index]} (change "c")`;
    assert.deepEqual(repo.outcomes().slice(1), [...ownWords, derived(1)]);
    for (const box of [' ', 'x']) step(repo, () => mark(texts[0], box));
    assert.deepEqual(repo.outcomes().slice(1), [...ownWords, derived(1), derived(0)]);
    assert.match(repo.cli('sync'), /in sync/);
  },

  'a line that singles out no task leaves none of several ticks without a line'(sandbox) {
    const repo = sandbox.installed();
    const finish = (change, texts, ownWords) => {
      const writeTasks = (mark) =>
        repo.write(tasksOf(change), texts.map((text) => `- [${mark}] ${text}\n`).join(''));
      step(repo, () => writeTasks(' '));
      const before = repo.outcomes().length;
      for (const words of ownWords) agentWrites(repo, 'openspec-apply-change', words);
      step(repo, () => writeTasks('x'));
      return repo.outcomes().slice(before + ownWords.length);
    };
    assert.deepEqual(finish('c', ['Parse flags', 'Write docs'], ['task done: explained flags']), [
      'task done: Parse flags (change "c")',
      'task done: Write docs (change "c")',
    ]);
    assert.deepEqual(finish('d', ['Test login', 'Test logout'], ['task done: tests']), [
      'task done: Test login (change "d")',
      'task done: Test logout (change "d")',
    ]);
    const oneForEach = ['task done: faster', 'task done: prettier'];
    assert.deepEqual(finish('e', ['Add an index', 'Restyle the page'], oneForEach), []);
    assert.match(repo.cli('sync'), /in sync/);

    repo.write(tasksOf('e'), '- [x] Add an index\n- [x] Restyle the page\n- [x] Ship\n');
    repo.withoutHooks.commit();
    repo.cli('sync');
    assert.equal(repo.outcomes().at(-1), 'task done: Ship (change "e")');
  },

  'a line that came with one tick is not spent again on a task that it fits better'(sandbox) {
    const repo = sandbox.installed();
    repo.write(tasksOf('c'), '- [ ] Set up CI\n- [ ] Add the CSV export endpoint\n- [ ] Tests\n');
    step(repo, () => repo.write(tasksOf('d'), '- [ ] Run the linter\n'));
    const expected = [
      finishTask(repo, 'c', 'Set up CI', 'task done: the workflow will run the linter'),
      finishTask(repo, 'd', 'Run the linter'),
      finishTask(
        repo,
        'c',
        'Add the CSV export endpoint',
        'task done: CSV export endpoint (no tests yet)',
      ),
      finishTask(repo, 'c', 'Tests'),
    ];
    assert.match(repo.cli('sync'), /in sync/);
    assert.deepEqual(repo.outcomes().slice(2), expected);
  },

  'a line that has stood for a tick still does after a squash, a pick and a revert'(sandbox) {
    const ways = {
      squash: 'git merge --squash topic; git commit -m squashed; git merge topic -m merged',
      pick: 'git commit --allow-empty -m other; git cherry-pick topic; git merge topic -m merged',
      revert: 'git merge topic; git revert --no-edit HEAD',
    };
    for (const [name, script] of Object.entries(ways)) {
      const repo = sandbox.installed(name);
      step(repo, () => repo.write(tasksOf('c'), '- [ ] Parse flags\n- [ ] Write docs\n'));
      repo.switch('--create', 'topic');
      agentWrites(repo, 'openspec-apply-change', 'task done: options handled');
      step(repo, () => repo.replace(tasksOf('c'), '[ ]', '[x]'));
      repo.switch('main');
      repo.sh(script);
      assert.match(repo.cli('sync'), /in sync/, name);
      repo.assertClean();
    }
  },

  'a task that a squash has renumbered keeps its line, and the one that takes its label gets its own'(
    sandbox,
  ) {
    const repo = proposed(sandbox);
    repo.switch('--create', 'topic');
    step(repo, () => tick(repo, 'c', 1));
    step(repo, () => tick(repo, 'c', 2));
    step(repo, () =>
      repo.sh(
        `sed -i.old 's/ 1.3 / 1.4 /; s/ 1.2 / 1.3 /; s/ 1.1 / 1.2 /' ${tasksOf('c')}; rm ${tasksOf('c')}.old`,
      ),
    );
    step(repo, () => repo.append(tasksOf('c'), '- [ ] 1.1 new\n'));
    step(repo, () => repo.sh('git switch -q main; git merge -q --squash topic'));
    step(repo, () => tick(repo, 'c', 1));
    assert.match(repo.cli('sync'), /in sync/);
    assert.deepEqual(repo.outcomes().slice(1), [
      done('c', 1),
      done('c', 2),
      'task 1.1 done: new (change "c")',
    ]);
  },

  "and so it does if that line is in an agent's words"(sandbox) {
    const repo = proposed(sandbox);
    agentWrites(repo, 'openspec-apply-change', 'task 1.1 done: my words (change "c")');
    repo.replace(tasksOf('c'), '[ ] 1.1 ', '[x] 0.9 ');
    repo.commit();
    step(repo, () => repo.append(tasksOf('c'), '- [x] 1.1 new\n'));
    assert.deepEqual(repo.outcomes().slice(1), [
      'task 1.1 done: my words (change "c")',
      'task 1.1 done: new (change "c")',
    ]);
  },

  'a line stands for a range of tasks, and for the one whose very text it has'(sandbox) {
    const repo = proposed(sandbox);
    step(repo, () => propose(repo, 'd'));
    const ownWords = ['tasks 1.2-1.3 done: the rest (change "c")', 'task 1.1 done: step 1 of d'];
    for (const words of ownWords) agentWrites(repo, 'openspec-apply-change', words);
    for (const number of [1, 2, 3]) tick(repo, 'c', number);
    step(repo, () => tick(repo, 'd', 1));
    assert.deepEqual(repo.outcomes().slice(2), [...ownWords, done('c', 1)]);
  },

  'a renaming that takes two commits is no proposal, though a new change after a removal is'(
    sandbox,
  ) {
    const repo = proposed(sandbox);
    step(repo, () => tick(repo, 'c', 1));
    repo.sh('mv openspec/changes/c openspec/changes/d; git commit -qam removal');
    repo.git('commit', '--allow-empty', '-m', 'between');
    repo.commit('addition');
    const tasks = repo.read(tasksOf('d'));
    step(repo, () => repo.remove('openspec'));
    repo.write('openspec/changes/e/proposal.md', 'Something else\n');
    step(repo, () => repo.write(tasksOf('e'), tasks.replace('[x]', '[ ]')));
    assert.match(repo.cli('sync'), /in sync/);
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1), created('e')]);
  },

  'a line under a former name is found however many lines have come since'(sandbox) {
    const repo = proposed(sandbox);
    agentWrites(repo, 'openspec-apply-change', 'task 1.1 done: first (change "c")');
    repo.append(HISTORY, '2026-03-01 10:00  spec-verify            PASSED\n'.repeat(500));
    repo.commit();
    step(repo, () => repo.git('mv', 'openspec/changes/c', 'openspec/changes/d'));
    step(repo, () => tick(repo, 'd', 1));
    assert.equal(repo.outcomes().filter((outcome) => outcome.startsWith('task')).length, 1);
  },

  'a line that is written ahead waits for its tick through a renaming of the change'(sandbox) {
    const repo = proposed(sandbox);
    const ownWords = ['task 1.1 done: first (change "c")', 'task 1.2 done: second'];
    let name = 'c';
    for (const [index, words] of ownWords.entries()) {
      agentWrites(repo, 'openspec-apply-change', words);
      repo.commit();
      step(repo, () => repo.sh(`cd openspec/changes; git mv ${name} renamed-${index}`));
      name = `renamed-${index}`;
      step(repo, () => tick(repo, name, index + 1));
    }
    assert.deepEqual(repo.outcomes().slice(1), ownWords);
    step(repo, () => untick(repo, name, 1));
    step(repo, () => tick(repo, name, 1));
    assert.deepEqual(repo.outcomes().slice(1), [
      ...ownWords,
      `task 1.1 done: step 1 of c (change "${name}")`,
    ]);
  },

  'a line in other words is not taken by a later task that shares a word, in any change'(sandbox) {
    const repo = sandbox.installed();
    repo.write(
      tasksOf('c'),
      '- [ ] Implement parser\n- [ ] Add tests for the CLI\n- [ ] Write docs\n',
    );
    step(repo, () => repo.write(tasksOf('d'), '- [ ] Write docs again\n'));
    const expected = [
      finishTask(
        repo,
        'c',
        'Implement parser',
        'task done: grammar in place, tests green (change "c")',
      ),
      finishTask(repo, 'c', 'Add tests for the CLI'),
      finishTask(repo, 'c', 'Write docs', 'task done: write the docs'),
      finishTask(repo, 'd', 'Write docs again'),
    ];
    assert.deepEqual(repo.outcomes().slice(2), expected);
    assert.match(repo.cli('sync'), /in sync/);
  },

  'a change that one commit removes and the next archives is logged once'(sandbox) {
    const repo = proposed(sandbox);
    step(repo, () => tick(repo, 'c', 1));
    repo.sh(
      'mkdir openspec/changes/archive; mv openspec/changes/c openspec/changes/archive/2026-03-01-c; git commit -am removed',
    );
    repo.commit();
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1), 'change "c" archived']);
  },

  'a line stands through a rebase over a rename, and through amends'(sandbox) {
    const repo = proposed(sandbox);
    repo.switch('--create', 'feature');
    step(repo, () => tick(repo, 'c', 1));
    repo.sh(
      'git switch main; git mv openspec/changes/c openspec/changes/d; git commit -m rename; git rebase main feature; git handoff sync',
    );
    step(repo, () =>
      agentWrites(repo, 'openspec-apply-change', 'task 1.2 done: change "timeout" to 30s'),
    );
    step(repo, () => tick(repo, 'd', 2));
    step(repo, () => repo.replace(tasksOf('d'), '1.2', '7.7'), '--amend');
    repo.commit('only the message', '--amend');
    assert.deepEqual(repo.outcomes(), [
      created('c'),
      done('c', 1),
      'task 1.2 done: change "timeout" to 30s',
    ]);
  },

  'two tasks with one text are two transitions'(sandbox) {
    const repo = sandbox.installed();
    step(repo, () => repo.write(tasksOf('c'), '- [ ] 1.1 Run tests\n- [ ] 1.2 Run tests\n'));
    step(repo, () => [
      agentWrites(repo, 'openspec-apply-change', 'task 1.2 done: Run tests'),
      tick(repo, 'c', 1),
      tick(repo, 'c', 2),
    ]);
    assert.deepEqual(repo.outcomes().slice(1), [
      'task 1.2 done: Run tests',
      'task 1.1 done: Run tests (change "c")',
    ]);
  },

  'spare lines from before a change existed stand for none of its tasks'(sandbox) {
    const repo = sandbox.installed();
    step(repo, () =>
      [1, 2].map(() => agentWrites(repo, 'openspec-apply-change', 'task 1.1 done: years ago')),
    );
    step(repo, () => propose(repo, 'c'));
    step(repo, () => tick(repo, 'c', 1));
    assert.deepEqual(repo.outcomes().slice(2), [created('c'), done('c', 1)]);
  },

  'a task that takes over a used number gets its own line'(sandbox) {
    const repo = proposed(sandbox);
    step(repo, () => tick(repo, 'c', 1));
    step(repo, () => repo.write(tasksOf('c'), '- [ ] 1.1 inserted\n- [x] 1.2 step 1 of c\n'));
    step(repo, () => tick(repo, 'c', 1));
    assert.deepEqual(repo.outcomes().slice(1), [
      done('c', 1),
      'task 1.1 done: inserted (change "c")',
    ]);
  },

  'aborted commits, an amend and --no-verify leave one line each'(sandbox) {
    const repo = proposed(sandbox);
    tick(repo, 'c', 1);
    repo.tryGit('commit', '-am', '').fails();
    repo.git('add', 'openspec');
    repo.git('commit', '-m', 'tick');
    repo.assertClean();
    step(repo, () => tick(repo, 'c', 2), '--amend');
    step(repo, () => tick(repo, 'c', 3), '--no-verify');
    repo.commit('again', '--amend', '--no-verify');
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1), done('c', 2), done('c', 3)]);
    repo.assertClean();
  },

  'the line of an aborted commit goes again if the work is undone'(sandbox) {
    const repo = proposed(sandbox);
    for (const number of [1, 2]) tick(repo, 'c', number);
    repo.cli('log', 'spec-verify', 'PASSED');
    repo.tryCommit('').fails();
    step(repo, () => untick(repo, 'c', 1));
    assert.deepEqual(repo.outcomes(), [created('c'), 'PASSED', done('c', 2)]);
    repo.assertClean();
  },

  'unstaged lines stay in the working copy'(sandbox) {
    const repo = proposed(sandbox);
    repo.cli('log', 'spec-verify', 'PASSED');
    tick(repo, 'c', 1);
    repo.git('commit', '-m', 'tick', '--', 'openspec');
    assert.doesNotMatch(repo.git('show', `HEAD:${HISTORY}`), /PASSED/);
    assert.deepEqual(
      [repo.outcomes(), repo.git('status', '--porcelain')],
      [[created('c'), 'PASSED', done('c', 1)], ` M ${HISTORY}\n`],
    );
  },

  'a merge, a squash, a rebase and picks add no line, though the branch renamed and renumbered'(
    sandbox,
  ) {
    for (const script of [
      'git merge feature',
      'git merge --squash feature; git commit -m x',
      'git rebase main feature',
      'git cherry-pick main..feature',
    ]) {
      const repo = sandbox.installed(script);
      step(repo, () => setPlan(repo, 'a'));
      repo.switch('--create', 'feature');
      step(repo, () => [propose(repo, 'c'), setPlan(repo, 'b')]);
      step(repo, () => [tick(repo, 'c', 1), setPlan(repo, 'z')]);
      step(repo, () => [
        repo.replace(tasksOf('c'), '1.1', '4.4'),
        repo.git('mv', 'openspec/changes/c', 'openspec/changes/renamed'),
      ]);
      const expected = [...repo.outcomes(), 'HANDOFF-001.md created'].sort();
      repo.switch('main');
      step(repo, () => repo.write('.handoff/HANDOFF-001.md', 'x'));
      repo.sh(script);
      repo.cli('sync');
      assert.deepEqual(repo.outcomes().sort(), expected, script);
      repo.assertClean();
    }
  },

  'what came unlogged is logged by a merge, a squash or picks, and after a fast-forward by sync'(
    sandbox,
  ) {
    const scripts = [
      'git merge --no-ff feature',
      'git merge --squash feature; git commit -m x',
      'git cherry-pick main..feature',
      'git merge feature; git diff --quiet; git handoff sync',
    ];
    for (const script of scripts) {
      const repo = sandbox.installed(script);
      step(repo, () => propose(repo, 'c'));
      repo.switch('--create', 'feature');
      for (const number of [1, 2]) step(repo.withoutHooks, () => tick(repo, 'c', number));
      repo.switch('main');
      repo.sh(script);
      assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1), done('c', 2)], script);
    }
  },

  'a tick that a pick put on two branches is one transition, and a reverted one is not logged again'(
    sandbox,
  ) {
    const repo = proposed(sandbox);
    repo.switch('--create', 'feature');
    step(repo.withoutHooks, () => tick(repo, 'c', 1));
    repo.withoutHooks.sh('git switch main; git cherry-pick -x feature; git merge feature');
    repo.cli('sync', '--commit');
    step(repo, () => tick(repo, 'c', 3));
    repo.git('revert', '--no-edit', 'HEAD');
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1)]);
  },

  'a tick made at a stop of a rebase is logged, and one whose line is still to come is not'(
    sandbox,
  ) {
    const repo = proposed(sandbox);
    step(repo, () => tick(repo, 'c', 1), '--no-verify');
    repo.commit('the line');
    repo
      .with({ GIT_SEQUENCE_EDITOR: 'sed -i.bak 1s/^pick/edit/' })
      .git('rebase', '--interactive', 'HEAD~2');
    repo.git('reset', '--soft', 'HEAD~1');
    step(repo, () => tick(repo, 'c', 3));
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 3)]);
    repo.git('rebase', '--continue');
    assert.deepEqual(repo.outcomes().sort(), [created('c'), done('c', 1), done('c', 3)]);
  },

  'sync looks back to the install, or to --since'(sandbox) {
    const repo = sandbox.bare();
    step(repo, () => propose(repo, 'before'));
    repo.cli('install');
    repo.commit();
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), []);
    repo.cli('sync', '--since', 'HEAD~2');
    assert.deepEqual(repo.outcomes(), [created('before')]);
  },

  'a secret in a task is masked, and an unreadable file blocks nothing'(sandbox) {
    const repo = proposed(sandbox);
    step(repo, () => repo.append(tasksOf('c'), `- [x] 9 use ${TOKEN}\n`));
    assert.equal(repo.outcomes().at(-1), 'task 9 done: use **** (change "c")');
    repo.write(tasksOf('c'), Buffer.from('\uFEFF- [x] 1.1 a\n', 'utf16le'));
    repo.commit().exits(0, /tasks\.md:1: .*UTF-16/);
  },

  'a repository with snapshots and no journal gets no HANDOFF.md'(sandbox) {
    const repo = sandbox.bare();
    step(repo, () => repo.write('.handoff/HANDOFF-001.md', 'x'));
    repo.cli('install');
    step(repo, () => repo.write('.handoff/HANDOFF-002.md', 'x'));
    for (const command of ['sync', 'validate', 'check']) repo.cli(command);
    assert.deepEqual(
      [repo.outcomes(), repo.has('HANDOFF.md'), repo.has('.handoff/config.json')],
      [['HANDOFF-002.md created'], false, false],
    );
  },

  'log runs a check where the user stands, without a shell, and exits as it did'(sandbox) {
    const repo = sandbox.installed().with({ TZ: 'Pacific/Auckland' });
    repo.write('sub/marker', '');
    repo
      .in('sub')
      .tryGit('handoff', 'log', 'spec-verify', '--', 'ls', 'marker')
      .exits(0, /marker/);
    repo.tryCli('log', 'spec-verify', '--', 'test', '$(echo)', '=', '').exits(1);
    repo.tryCli('log', 'spec-verify', '--check', 'lint', '--', 'sh', '-c', 'kill $$').exits(143);
    repo.tryCli('log', 'spec-verify', '--', 'no-such-program', TOKEN).exits(127);
    assert.deepEqual(repo.outcomes(), [
      'PASSED',
      'FAILED (test $(echo) =)',
      'FAILED (lint)',
      'FAILED (no-such-program ****)',
    ]);
    assert.ok(
      Math.abs(
        Date.parse(repo.sh('date +%FT%RZ').trim()) -
          Date.parse(`${repo.read(HISTORY).slice(0, 16)}Z`),
      ) <= 120_000,
    );
  },

  'log refuses what the convention does not allow, and never creates .handoff'(sandbox) {
    const repo = sandbox.installed();
    const loop = (iter, ...rest) =>
      repo.tryCli(
        'log',
        'spec-loop',
        '--iter',
        iter,
        '--mode',
        'fix',
        '--verify',
        'failed',
        ...rest,
      );
    repo.tryCli('log', 'commit', 'x').exits(2, /the tags are/);
    repo.tryCli('log', 'spec-verify', 'FAILED ()').exits(2, /name the check/);
    loop('3/2').exits(2, /maximum/);
    loop('1/2', '--check', 'lint', 'one\nnote').exits(0);
    loop('1/2').exits(2, /already/);
    assert.deepEqual(repo.outcomes(), ['iter 1/2 (fix mode) → verify FAILED (lint), one note']);
    const plain = sandbox.bare('plain');
    plain.tryCli('log', 'spec-verify', '--', 'false').exits(1);
    assert.ok(!plain.has('.handoff'));
  },

  'a line that was pasted with no-break spaces still counts'(sandbox) {
    const repo = sandbox.installed();
    repo.write(
      HISTORY,
      '2026-03-01 10:00  handoff-save  HANDOFF-001.md created\n'.replaceAll(' ', '\u00a0'),
    );
    step(repo, () => repo.write('.handoff/HANDOFF-001.md', 'x'));
    assert.equal(repo.outcomes().length, 1);
  },

  'history filters by tag and date, and keeps lines of other shapes'(sandbox) {
    const repo = sandbox.installed();
    const lines = [
      '| a table |',
      '2026-03-01 10:00  spec-verify  PASSED',
      '2026-03-02 09:00  session-close  a -> b',
    ];
    repo.write(HISTORY, lines.join('\r\n'));
    assert.equal(repo.cli('history'), `${lines.join('\n')}\n`);
    assert.equal(repo.cli('history', '--since', '2026-03-02'), `${lines[2]}\n`);
    assert.deepEqual(JSON.parse(repo.cli('history', '--tag', 'spec-verify', '--json')), [
      { time: '2026-03-01 10:00', tag: 'spec-verify', outcome: 'PASSED', line: lines[1] },
    ]);
    repo.tryCli('history', '--since', '01/02/2026').exits(2, /2026-07-05/);
  },

  'a change that OpenSpec creates, counts and archives': needing(['openspec'], (sandbox) => {
    const repo = sandbox
      .installed()
      .with({ OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1', CI: 'true' });
    repo.sh('openspec init --tools none; openspec new change add-log');
    repo.write(
      'openspec/changes/add-log/proposal.md',
      '## Why\nSo that every transition has a line that the next reader can rely on.\n\n## What Changes\n- A log\n',
    );
    repo.write(
      'openspec/changes/add-log/specs/log/spec.md',
      '## ADDED Requirements\n### Requirement: Log\nThe system SHALL log.\n\n#### Scenario: Tick\n- **WHEN** ticked\n- **THEN** logged\n',
    );
    repo.write(
      tasksOf('add-log'),
      '- [x] 1.1 a\r\n  * [X] 1.1.1 b\r\n1. [ ] c\r\n+ [~] d\r\n- [] e\r\n- [ x ] f\r\n- [A](link)\r\n- [WIP] g\r\n```\r\n- [ ] h\r\n```\r\n',
    );
    repo.commit();
    const [{ totalTasks, completedTasks }] = JSON.parse(repo.sh('openspec list --json')).changes;
    assert.deepEqual(
      [repo.outcomes()[0], repo.outcomes().length],
      [`change "add-log" created (1 req, ${totalTasks} tasks)`, 1 + completedTasks],
    );
    step(repo, () => repo.sh('openspec archive add-log --yes'));
    assert.deepEqual(repo.outcomes().slice(1 + completedTasks), ['change "add-log" archived']);
  }),
});

describe('sync without --since', {
  'invents no line for a squash whose branch is merged as well'(sandbox) {
    const repo = sandbox.installed();
    setPlan(repo, 'draft');
    repo.commit();
    repo.switch('--create', 'topic');
    const steps = [
      () => propose(repo, 'c'),
      () => tick(repo, 'c', 1),
      () => setPlan(repo, 'approved'),
      () => setPlan(repo, 'done'),
      () => repo.git('mv', 'openspec/changes/c', 'openspec/changes/d'),
    ];
    for (const step of steps) {
      step();
      repo.commit();
    }
    const lines = repo.outcomes();
    repo.sh(
      'git switch -q main; git merge -q --squash topic; git commit -qm squash; git merge --no-edit topic',
    );
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), lines);
  },

  'finds nothing amiss where a name that a squash has renamed away is used again'(sandbox) {
    const repo = sandbox.installed();
    const proposeAndTick = () => {
      propose(repo, 'c');
      repo.commit();
      tick(repo, 'c', 1);
      repo.commit();
    };
    repo.switch('--create', 'topic');
    proposeAndTick();
    repo.sh('git mv openspec/changes/c openspec/changes/d; git commit -qm rename');
    repo.sh('git switch -q main; git merge -q --squash topic; git commit -qm squash');
    proposeAndTick();
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1), created('c'), done('c', 1)]);
  },

  'brings back no line that was removed on purpose'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    tick(repo, 'c', 1);
    repo.withoutHooks.commit();
    repo.cli('sync', '--commit');
    repo.git('revert', '--no-edit', 'HEAD', 'HEAD^');
    tick(repo, 'c', 2);
    repo.withoutHooks.commit();
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 2)]);
  },
  'looks back to the install, whatever has changed .gitattributes since'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.withoutHooks.commit();
    repo.append('.gitattributes', '*.png binary\n');
    repo.commit();
    repo.cli('sync');
    assert.deepEqual(repo.outcomes(), [created('c')]);
  },
});
