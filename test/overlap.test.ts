// Writers that are paused, resumed and killed while others work. STRESS=1 runs many more rounds.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { CLI, HISTORY } from './support/checkout.ts';
import { eventLine, runs } from './support/events.ts';
import { done, propose, tick } from './support/openspec.ts';
import { describe } from './support/suite.ts';

const ROUNDS = process.env.STRESS ? 150 : 10;
const LONG_AGO = '2025-01-02T00:00:00Z';
const oldFile = (name) => `.handoff/events/2025-01/${name}.jsonl`;

/** Files that each hold one event to archive and one to keep. Returns the ids of both. */
function writeOldEvents(repo, prefix, count) {
  return Array.from({ length: count }, (_, index) => {
    const name = `${prefix}-${index}`;
    repo.event(`done-${name}`, { path: oldFile(name), ts: LONG_AGO, status: 'done' });
    repo.event(`open-${name}`, { path: oldFile(name), ts: LONG_AGO });
    return [`done-${name}`, `open-${name}`];
  }).flat();
}

function signalGroup(running, signal) {
  try {
    process.kill(-running.pid, signal);
  } catch {
    // It had ended already.
  }
}

const startCli = (repo, ...args) =>
  repo.start(process.execPath, [CLI, ...args], { detached: true });

/** An `archive` that has rewritten its first file and is paused, holding the lock. */
function pausedArchive(repo) {
  writeOldEvents(repo, 'a', 200);
  const running = startCli(repo, 'archive', '--before', '2026-01');
  const deadline = Date.now() + 30_000;
  while (repo.read(oldFile('a-0')).includes('done-') && Date.now() < deadline);
  signalGroup(running, 'SIGSTOP');
  return { running };
}

function ageLock(repo) {
  const [ticket] = readdirSync(repo.path('.handoff/write.lock'));
  utimesSync(repo.path(`.handoff/write.lock/${ticket}`), 1000, 1000);
}

describe('writers that overlap', {
  async 'a commit gets its history line while a paused holder has the lock'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    const { running } = pausedArchive(repo);
    ageLock(repo);
    tick(repo, 'c', 1);
    repo.git('commit', '-qm', 'tick', 'openspec');
    signalGroup(running, 'SIGCONT');
    await running;
    assert.ok(repo.git('show', 'HEAD:.handoff/HISTORY.md').includes(done('c', 1)));
    assert.deepEqual(repo.outcomes().slice(1), [done('c', 1)]);
  },
  async 'a paused holder keeps its lock however long it takes, and what others append meanwhile stays'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    const { running } = pausedArchive(repo);
    ageLock(repo);
    repo
      .tryCli('repair')
      .exits(2, new RegExp(`process ${running.pid} is still writing, or is paused`));
    for (let index = 0; index < 200; index++)
      repo.append(oldFile(`a-${index}`), eventLine(`late-${index}`));
    signalGroup(running, 'SIGCONT');
    assert.equal((await running).exitCode, 0);
    assert.equal(repo.status().blockers.length, 401);
  },

  async "a killed holder's lock is taken at once, and its work is finished"(sandbox) {
    const repo = sandbox.installed();
    const { running } = pausedArchive(repo);
    signalGroup(running, 'SIGKILL');
    repo.tryCli('repair').exits(0, /finished archiving/);
    assert.deepEqual([repo.status().events, repo.has('.handoff/write.lock')], [201, false]);
    await running;
  },

  'a lock from another container is never taken, and stops no commit'(sandbox) {
    const repo = sandbox.installed();
    mkdirSync(repo.path('.handoff/write.lock/4194000-1-00000000-00000000'), { recursive: true });
    ageLock(repo);
    repo.tryAdd('todo', 'x').exits(2, /another container.*remove this folder/);
    propose(repo, 'c');
    repo.commit();
    assert.equal(repo.outcomes().length, 1);
  },

  'a commit in a sibling worktree leaves the state of this one alone'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    repo.git('worktree', 'add', '--quiet', '../side');
    const elsewhere =
      'unset GIT_DIR GIT_INDEX_FILE; cd "$HOME/side"; git commit -q --allow-empty -m x';
    sandbox.home.write('editor', `#!/bin/sh\n(${elsewhere})\necho message >"$1"\n`, 0o755);
    tick(repo, 'c', 1);
    repo.with({ GIT_EDITOR: '"$HOME/editor"' }).git('commit', '--', 'openspec');
    repo.assertClean();
    assert.equal(repo.outcomes().at(-1), done('c', 1));
  },

  async 'no acknowledged event or line is lost, whatever is paused, resumed or killed'(sandbox) {
    const main = sandbox.installed();
    const worktrees = [main];
    for (const name of ['side1', 'side2']) {
      main.git('worktree', 'add', '--quiet', `../${name}`);
      worktrees.push(main.in(`../${name}`));
    }
    const promised = new Map(worktrees.map((repo) => [repo, []]));
    const jobs = {
      add: (repo, label) =>
        startCli(repo, 'add', '--type', 'todo', '--summary', label, '--agent', 'a'),
      log: (repo, label) => startCli(repo, 'log', 'spec-verify', `FAILED (${label})`),
      archive(repo, label) {
        promised.get(repo).push(...writeOldEvents(repo, label, 15).map((id) => `"${id}"`));
        return startCli(repo, 'archive', '--before', '2026-01');
      },
      repair: (repo) => startCli(repo, 'repair'),
      commit(repo, label) {
        propose(repo, label);
        return repo.start('sh', ['-c', 'git add openspec && git commit -qam x'], {
          detached: true,
        });
      },
    };
    const step = fc.record({
      job: fc.constantFrom(...Object.keys(jobs)),
      worktree: fc.constantFrom(0, 0, 0, 1, 2),
      signal: fc.constantFrom('SIGSTOP', 'SIGSTOP', 'SIGKILL', 'SIGCONT'),
      after: fc.integer({ min: 30, max: 450 }),
      pause: fc.integer({ min: 0, max: 300 }),
    });

    async function disturb({ job, worktree, signal, after, pause }, label) {
      const repo = worktrees[worktree];
      const running = jobs[job](repo, label);
      await sleep(after);
      signalGroup(running, signal);
      await sleep(pause);
      signalGroup(running, 'SIGCONT');
      const { exitCode } = await running;
      if (exitCode === 0 && (job === 'add' || job === 'log')) promised.get(repo).push(label);
    }

    const rounds = fc.sample(fc.noBias(fc.tuple(step, step, step, step, step)), runs(ROUNDS));
    for (const [round, steps] of rounds.entries()) {
      await Promise.all(steps.map((each, index) => disturb(each, `r${round}s${index}x`)));
      // What a killed git leaves is git's to explain.
      main.sh('find .git -name "*.lock" -exec rm {} +');
      for (const repo of worktrees) repo.cli('repair');
    }
    for (const [repo, texts] of promised) {
      repo.commit('all', '--allow-empty');
      repo.cli('validate');
      const committed = repo.git('grep', '-h', '', 'HEAD', '--', '.handoff/*.jsonl', HISTORY);
      assert.deepEqual(
        texts.filter((text) => !committed.includes(text)),
        [],
      );
      const changes = repo.has('openspec') ? readdirSync(repo.path('openspec/changes')) : [];
      const proposals = repo
        .outcomes()
        .flatMap((text) => /^change "(.*)" created/.exec(text)?.[1] ?? []);
      assert.deepEqual(proposals.sort(), changes.sort());
    }
    assert.ok(promised.get(main).length > 0);
  },
});
