import assert from 'node:assert/strict';
import { summariesOf } from './support/checkout.ts';
import { describe } from './support/suite.ts';

const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
const contextsOf = (repo) => repo.status().contexts.map(({ name }) => name);
const close = (repo, ...args) => repo.tryCli('close', ...args, '--agent', 'a');

/** A risk, a todo and an action, recorded in the context `branch`. */
function leaveWork(repo, branch) {
  const git = { branch };
  repo.event(`risk-${branch}`, { type: 'risk', git, details: 'why', priority: 1 });
  repo.event(`todo-${branch}`, { type: 'todo', git, files: ['a.ts'] });
  repo.event(`change-${branch}`, { type: 'change', git, next_actions: [`finish ${branch}`] });
}

describe('closing a context', {
  '--gone leaves alone what was abandoned on purpose, and a branch that was only renamed'(sandbox) {
    const repo = sandbox.installed();
    leaveWork(repo, 'given-up');
    close(repo, 'given-up', '--as', 'abandoned').exits(0);
    repo.switch('--create', 'old');
    leaveWork(repo, 'old');
    repo.commit();
    repo.git('branch', '--move', 'new');
    close(repo, '--gone', '--carry').exits(0, /every open context still has/);
    repo.assertClean();
    close(repo, 'given-up', '--carry').exits(0, /carried over: todo/);
  },

  'a branch that lives on is told that its item was carried over, not finished'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.record('down', { git: { branch: 'topic' }, next_actions: ['Call ops'] });
    repo.switch('main');
    close(repo, 'topic', '--carry').exits(0);
    repo.commit();
    repo.switch('topic');
    assert.equal(repo.cli('status', '--all').match(/carried over to main/g).length, 2);
    assert.doesNotMatch(repo.cli('brief'), /Answered or finished|resolved on/);
  },
  'resolving an original closes its carried copy, here or on another branch'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    const git = { branch: 'topic' };
    repo.event('down', { git, next_actions: ['Call ops', 'Write it up'] });
    repo.record('chore', { type: 'todo', git });
    repo.switch('main');
    repo.switch('--create', 'between');
    close(repo, 'topic', '--carry').exits(0);
    repo.commit();
    repo.switch('main');
    repo.git('merge', '--quiet', 'between');
    close(repo, 'between', '--carry').exits(0);
    repo.add('change', 'swept', '--resolve', 'chore');
    assert.deepEqual(repo.status().work, [], 'a copy of a copy');
    repo.commit();

    repo.switch('topic');
    repo.add('change', 'called', '--resolve', 'down#next:1');
    repo.commit();
    repo.switch('main');
    repo.git('merge', '--quiet', '--no-edit', 'topic');
    assert.deepEqual(summariesOf(repo.status().actions), ['Write it up']);
    assert.deepEqual(summariesOf(repo.status().blockers), ['about down', 'about first']);
    assert.doesNotMatch(
      repo.tryAdd('change', 'up', '--resolve', 'down').exits(0).stderr,
      /already/,
    );
    assert.deepEqual(summariesOf(repo.status().blockers), ['about first']);
    assert.deepEqual(repo.status().actions, []);
    repo.tryAdd('change', 'up again', '--resolve', 'down').exits(0, /closed already: down;/);
    repo.cli('validate');
  },

  "a branch's own copies are carried on with it"(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'one');
    repo.record('down', { git: { branch: 'one' } });
    repo.switch('--create', 'two');
    close(repo, 'one', '--carry').exits(0);
    repo.commit();
    repo.switch('main');
    close(repo, 'two', '--carry').exits(0, /carried over: blocker: about down/);
    repo.commit();
    repo.git('merge', '--quiet', '--no-edit', 'two');
    assert.deepEqual(summariesOf(repo.status().blockers), ['about down', 'about first']);
  },

  'resolving one item closes no other that shares an action with it'(sandbox) {
    const repo = sandbox.installed();
    const git = { branch: 'topic' };
    repo.event('tidy', { type: 'todo', git, next_actions: ['run the tests'] });
    repo.event('loss', { git, priority: 0, next_actions: ['Run the tests', 'Restore'] });
    close(repo, 'topic', '--carry').exits(0);
    repo.add('change', 'tidied', '--resolve', 'tidy');
    const { blockers, work, actions } = repo.status();
    assert.deepEqual([blockers, work, actions].map(summariesOf), [
      ['about loss', 'about first'],
      [],
      ['Run the tests', 'Restore'],
    ]);
    repo.add('change', 'ran', '--resolve', 'loss#next:1');
    assert.deepEqual(summariesOf(repo.status().actions), ['Restore']);
  },

  'what the default branch has answered is named so, and not carried'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    const fields = { git: { branch: 'topic' }, next_actions: ['Migrate'] };
    repo.event('step', { type: 'change', ...fields });
    repo.record('that', { type: 'question', ...fields });
    repo.switch('main');
    repo.add('decision', 'Yes', '--resolve', 'that');
    repo.commit();
    repo.switch('topic');
    const answered = /now hidden: question: about that.*\n +resolved on main/;
    repo.tryAdd('status', 'done', '--context-status', 'closed').exits(0, answered);
    const { output } = close(repo, 'topic', '--carry').exits(0, /carried over: action: Migrate/);
    assert.doesNotMatch(output, /about that/);
  },

  'what the branch itself has finished is carried only if the branch is abandoned'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.record('task', { type: 'todo', git: { branch: 'topic' } });
    repo.git('branch', '--force', 'main');
    repo.add('change', 'finished', '--resolve', 'task');
    repo.commit();
    repo.switch('main');
    close(repo, 'topic', '--as', 'abandoned', '--carry').exits(0, /carried over: todo/);
    repo.git('clean', '--quiet', '--force', '-d');
    close(repo, 'topic', '--as', 'merged', '--carry').exits(0, /resolved on topic/);
    repo.commit();
    repo.git('merge', '--quiet', '--no-edit', 'topic');
    assert.deepEqual([repo.status().work, repo.status().hiddenWork], [[], []]);
  },

  'work that only an abandoned branch has resolved or carried is offered again'(sandbox) {
    const repo = sandbox.installed();
    repo.event('urgent', { type: 'todo', priority: 0 });
    repo.record('loss', { git: { branch: 'gone' } });
    repo.switch('--create', 'attempt');
    repo.add('change', 'fixed', '--resolve', 'urgent');
    close(repo, 'gone', '--carry').exits(0);
    repo.commit();
    repo.switch('main');
    assert.deepEqual(summariesOf(repo.status('--all').blockers), ['about loss', 'about first']);
    repo.tryCli('claim', '--agent', 'a').exits(2);
    close(repo, 'attempt', '--as', 'abandoned').exits(0);
    repo.tryCli('brief').exits(0, /Start with.*\n- P0 todo: about urgent/, /about loss/);
    repo.tryCli('status', '--all').exits(0, /resolved on attempt by codex, since abandoned/);
    repo.tryCli('claim', '--agent', 'a').exits(0, /about urgent/);
  },

  'an item and its copy have one holder, whichever of them is claimed'(sandbox) {
    const repo = sandbox.installed();
    for (const id of ['first-task', 'second-task'])
      repo.record(id, { type: 'todo', git: { branch: 'topic' } });
    repo.git('worktree', 'add', '--quiet', '-b', 'behind', '../behind');
    const behind = repo.in('../behind');
    behind.cli('claim', 'second-task', '--agent', 'bob');
    close(repo, 'topic', '--carry').exits(0, /bob still holds it/);
    repo.tryCli('claim', '--agent', 'ann').exits(0, /about first-task/);
    repo.tryCli('claim', 'second-task', '--agent', 'ann').exits(2, /held by bob/);
    behind.tryCli('claim', 'first-task', '--agent', 'bob').exits(2, /held by ann/);

    repo.add('change', 'done', '--resolve', 'first-task');
    behind.tryCli('status', '--all').exits(0, /about first-task[^]*resolved on main/);
  },

  'what it hides is named, counted in every view, and listable'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    leaveWork(repo, 'topic');
    const all = [/about risk-topic/, /about todo-topic/, /finish topic/];
    repo.tryAdd('status', 'done', '--context-status', 'closed').exits(0, ...all, /--carry/);
    repo.commit();
    for (const text of [repo.read('HANDOFF.md'), repo.cli('status'), repo.cli('brief')])
      assert.match(text, /hide 1 unresolved blocker, 1 todo, 1 next action/);
    repo.tryCli('status', '--hidden').exits(0, ...all);
    repo.tryCli('claim', '--agent', 'a').exits(2, /hide 1 unresolved blocker, 1 todo/);
    const { closed, hidden } = repo.json('diff', 'main');
    assert.deepEqual([closed.length, hidden.length], [0, 3]);
  },

  'a next action that comes with the close is recorded where no close hides it'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.add('session_end', 'done', '--context-status', 'merged', '--next', 'Drop the column');
    repo.commit();
    repo.sh('git switch main; git merge --squash topic; git commit -m squash; git branch -D topic');
    close(repo, '--gone').exits(0);
    const [action] = repo.status().actions;
    assert.deepEqual([action.summary, action.context], ['Drop the column', 'main']);
    assert.deepEqual(contextsOf(repo), ['main']);
  },

  'no closing word is taken on the default branch'(sandbox) {
    const repo = sandbox.installed();
    for (const word of ['closed', 'Merged', 'abandoned'])
      repo.tryAdd('status', 'x', '--context-status', word).exits(2, /git handoff close/);
    close(repo, 'main', '--carry').exits(2, /main itself/);
    repo.assertClean();
  },

  'a backlog that the Python helper closed on the default branch can be brought back'(sandbox) {
    const repo = sandbox.installed();
    repo.event('shut', { type: 'status', context_status: 'closed' });
    repo.record('later');
    close(repo, 'main', '--carry').exits(0, /carried over: blocker: about first/);
    const { blockers, hiddenBlockers } = repo.status();
    assert.deepEqual([summariesOf(blockers), hiddenBlockers], [['about first', 'about later'], []]);
  },

  '--carry keeps details, files and priority, during the close or after it'(sandbox) {
    const repo = sandbox.installed();
    for (const branch of ['now', 'later']) leaveWork(repo, branch);
    repo.cli('claim', 'todo-now', '--agent', 'claude');
    close(repo, 'now', '--carry').exits(0, /todo-now.*claude still holds it/);
    close(repo, 'later').exits(0, /close later --carry/);
    close(repo, 'later', '--carry').exits(0);
    const { blockers, work, actions, ...rest } = repo.status();
    assert.deepEqual([rest.hiddenBlockers, rest.hiddenWork, rest.hiddenActions], [[], [], []]);
    assert.deepEqual(summariesOf(actions), ['finish later', 'finish now']);
    assert.deepEqual([work.length, work[0].files, work[0].context], [2, ['a.ts'], 'main']);
    const { details, priority } = repo.json('show', blockers[0].ref).event;
    assert.deepEqual([details, priority], ['why', 1]);
    repo.tryCli('validate').exits(0, /0 faults/);
  },

  'an unmerged branch can be closed and carried from the trunk, and still merges'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    leaveWork(repo, 'topic');
    repo.commit();
    repo.switch('main');
    close(repo, 'topic', '--as', 'abandoned', '--carry').exits(0);
    repo.commit();
    assert.deepEqual(summariesOf(repo.status('--all').work), ['about todo-topic']);
    repo.git('merge', 'topic');
    repo.tryCli('validate').exits(0, /0 faults/);
    assert.deepEqual(summariesOf(repo.status().work), ['about todo-topic']);
  },

  'closing many prints a summary with the blockers first, and adds one recent event'(sandbox) {
    const repo = sandbox.installed();
    repo.event('grave', { git: { branch: 'old0' } });
    for (let index = 0; index < 30; index++) leaveWork(repo, `old${index}`);
    const { stdout } = close(repo, '--gone').exits(0, /^.*\n.*about grave/, /30 todos, 30 actions/);
    assert.ok(stdout.split('\n').length < 20, stdout);
    const [, recent] = repo.cli('render', '--stdout').split('## Recent event journal');
    assert.equal(recent.match(/Context old/g).length, 1);
    close(repo, '--gone', '--carry').exits(0);
    assert.deepEqual([repo.status().work.length, contextsOf(repo)], [30, ['main']]);
  },

  '--gone knows a squash-merged branch that still exists, unless it has gone on'(sandbox) {
    const repo = sandbox.installed();
    for (const branch of ['squashed', 'continued', 'unmerged']) {
      repo.switch('--create', branch, 'main');
      repo.write(`${branch}.txt`, 'one\n');
      repo.record(branch, { git: { branch } });
      repo.switch('main');
      if (branch !== 'unmerged') repo.sh(`git merge --squash ${branch}; git commit -m squash`);
    }
    repo.switch('continued');
    repo.write('more.txt', 'two\n');
    repo.commit();
    repo.switch('main');
    close(repo, '--gone').exits(0, /^marked squashed as closed/);
  },

  'a clock that is minutes fast defeats no close, and one that is hours fast moves no clock'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.event('fast', { git: { branch: 'topic' }, ts: inMinutes(2) });
    close(repo, 'topic').exits(0, /about fast/);
    assert.deepEqual(contextsOf(repo), ['main']);
    repo.event('broken', { ts: inMinutes(180) });
    assert.ok(repo.add('todo', 'x').event.ts < inMinutes(60));
  },

  'a session ends although its worktree has changed branch, with or without an id'(sandbox) {
    const repo = sandbox.installed();
    for (const flags of [['--session', 's1'], []]) {
      const { id } = repo.add('session_start', 'began', ...flags);
      repo.switch('--create', `topic${flags.length}`);
      assert.deepEqual(repo.add('session_end', 'ended', ...flags).event.resolves, [id]);
    }
  },
});
