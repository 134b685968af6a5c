// STRESS=1 runs these at full size: 200 kills, and 16 writers of 50 events each.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { batchOf, CLI, HISTORY } from './support/checkout.ts';
import { runs } from './support/events.ts';
import { CAN_MOUNT, setupOf } from './support/machine.ts';
import { describe, onlyIf } from './support/suite.ts';

const [KILLS, WRITERS, EVENTS_EACH] = process.env.STRESS ? [200, 16, 50] : [12, 8, 4];
const addArguments = (summary) => [
  CLI,
  'add',
  '--type',
  'blocker',
  '--summary',
  summary,
  '--agent',
  'a',
  '--render',
  '--json',
];

/** Kills a command and all that it started after `delay` ms. Returns whether that cut it short, and what it had printed. */
async function killAfter(repo, delay, program, args) {
  const running = repo.start(program, args, { detached: true });
  await Promise.race([sleep(delay), running]);
  try {
    process.kill(-running.pid, 'SIGKILL');
  } catch {
    // It had ended already.
  }
  const { signal, stdout } = await running;
  return { wasKilled: signal === 'SIGKILL', stdout };
}

describe('safe writes', {
  async 'a kill at any moment loses no acknowledged event, and the next command works'(sandbox) {
    const repo = sandbox.installed();
    const acknowledged = [];
    const victims = [
      () => [process.execPath, addArguments('maybe')],
      () => [process.execPath, [CLI, 'render']],
      () => {
        repo.git('add', '--all');
        return ['git', ['commit', '-m', 'x']];
      },
      (round) => {
        repo.commit();
        repo.switch('--create', `side${round}`, 'HEAD~1');
        repo.record(`side${round}`);
        repo.switch('main');
        return ['git', ['merge', `side${round}`]];
      },
    ];
    const fractions = fc.sample(fc.noBias(fc.integer({ min: 30, max: 100 })), runs(KILLS * 10));
    const durations = [];
    let kills = 0;
    for (let round = 0; kills < KILLS; round++) {
      acknowledged.push(repo.add('blocker', 'sure').id);
      const [program, args] = victims[round % 4](round);
      // The first run of each is timed, so that the kills fall while it works on any machine.
      const start = Date.now();
      const { wasKilled, stdout } = await killAfter(
        repo,
        round < 4 ? 5000 : (durations[round % 4] * fractions[round]) / 100,
        program,
        args,
      );
      durations[round % 4] ??= Date.now() - start;
      if (wasKilled) kills++;
      if (stdout.startsWith('{')) acknowledged.push(JSON.parse(stdout).id);
      // What a killed git leaves is git's to explain.
      repo.sh('find .git -name "*.lock" -exec rm {} +; rm -f .merge_file_*');
      if (args[0] === 'merge') repo.sh('git reset --quiet --hard; git clean -dfq');
      repo.cli('render');
      repo.cli('validate');
    }
    const ids = new Set(repo.ids().split(' '));
    assert.deepEqual(
      acknowledged.filter((id) => !ids.has(id)),
      [],
    );
    repo.assertFresh();
  },

  'a lock that a killed process left frees itself'(sandbox) {
    const repo = sandbox.installed();
    mkdirSync(repo.path('.handoff/write.lock'));
    repo.add('todo', 'x');
    assert.ok(!repo.has('.handoff/write.lock'));
  },

  async 'many writers at once, while others commit in sibling worktrees'(sandbox) {
    const repo = sandbox.installed();
    const times = (count, act) => Array.from({ length: count }, (_, index) => act(index));
    const inTurn = async (checkout, script) =>
      assert.equal(
        (await checkout.start('sh', ['-ec', `for n in $(seq ${EVENTS_EACH}); do ${script}; done`]))
          .stderr,
        '',
      );
    const siblings = times(2, (index) => {
      repo.git('worktree', 'add', '--quiet', `../side${index}`);
      return repo.in(`../side${index}`);
    });
    await Promise.all([
      ...times(WRITERS, (writer) =>
        inTurn(repo, `git handoff add --type blocker --summary "${writer} $n" --agent a --render`),
      ),
      ...siblings.map((side) =>
        inTurn(
          side,
          'git handoff add --type blocker --summary x --agent b; git add .handoff; git commit -m x',
        ),
      ),
    ]);
    const summaries = repo.events().map(({ summary }) => summary);
    assert.deepEqual(
      [summaries.length, new Set(summaries).size],
      [WRITERS * EVENTS_EACH + 1, WRITERS * EVENTS_EACH + 1],
    );
    repo.assertFresh();
    for (const side of siblings) side.assertSettled('main..');
  },

  'a full disk refuses each write whole, and everything works again once there is room': onlyIf(
    CAN_MOUNT,
    'needs the right to mount',
    (sandbox) => {
      const repo = sandbox.installed();
      const script = `
      mkdir ../small; mount -t tmpfs -o size=8m none ../small; cp -a . ../small; cd ../small
      git handoff add --type blocker --summary sure --agent a
      git handoff log spec-verify PASSED
      long=$(seq 1900 | tr '\\n' ' ')
      state() { find HANDOFF.md .handoff -type f -exec cksum {} + | sort; }
      before=$(state)
      cat /dev/zero >filler || true
      git handoff add --type blocker --summary x --details "$long" --agent a || echo "add $?"
      git handoff add --type todo --summary x --agent a || echo "new batch $?"
      git handoff log spec-verify "$long" || echo "log $?"
      git handoff render || echo "render $?"
      [ "$(state)" = "$before" ]
      git handoff status
      rm filler; git handoff render; git handoff validate`;
      repo
        .run('unshare', ['--mount', 'sh', '-ec', script])
        .exits(
          0,
          /add 2\nnew batch 2\nlog 2\nrender 2\n/,
          /no space left/,
          /2 events: 0 faults, 0 warnings/,
        );
    },
  ),

  'a read-only .git stops no reading, adding, rendering or logging': onlyIf(
    CAN_MOUNT,
    'needs the right to mount',
    (sandbox) => {
      const repo = sandbox.installed();
      const commands = [
        'add --type todo --summary x --agent a',
        'render',
        'log spec-verify PASSED',
        'status --all',
        'validate',
        'tail',
        'diff HEAD',
        'history',
        'check',
      ];
      repo
        .run('unshare', [
          '--mount',
          'sh',
          '-ec',
          `mount --bind -o ro .git .git; ${commands.map((command) => `git handoff ${command}`).join('; ')}`,
        ])
        .exits(0, /2 events: 0 faults/);
    },
  ),

  'reading commands change neither the work tree nor the index'(sandbox) {
    const repo = sandbox.diverged();
    repo.event('loose');
    repo.sh('touch app.txt');
    const state = () => [setupOf(repo), repo.sh('cksum .git/index')];
    const before = state();
    for (const command of [
      'status --all',
      'validate',
      'tail',
      'diff HEAD',
      'history',
      'check',
      'doctor',
      'render --stdout',
      'archive --before 2027-01 --dry-run',
    ])
      repo.cli(...command.split(' '));
    assert.deepEqual(state(), before);
  },

  'no symbolic link is read or written through'(sandbox) {
    const add = ['add', '--type', 'todo', '--summary', 'x', '--agent', 'a'];
    const cases = [
      ['HANDOFF.md', 'file', ['render']],
      [HISTORY, 'file', ['log', 'spec-verify', 'PASSED']],
      [batchOf('link'), 'file', add],
      ['.handoff/config.json', 'file', ['init', '--force']],
      ['.handoff/events', '', add],
      ['.handoff', '', add],
      ['.gitattributes', 'file', ['install']],
    ];
    cases.forEach(([path, target, args], index) => {
      const [repo, outside] = [
        sandbox.installed(`repo${index}`),
        sandbox.home.in(`outside${index}`),
      ];
      outside.write('file', 'private');
      if (repo.has(path)) repo.remove(path);
      symlinkSync(outside.path(target), repo.path(path));
      assert.doesNotMatch(repo.tryCli(...args).exits(2, /symbolic link/).output, /private/);
      repo.write('.handoffrc.json', '{}');
      repo.write('openspec/changes/c/tasks.md', '');
      repo.tryCommit();
      assert.deepEqual([readdirSync(outside.folder), outside.read('file')], [['file'], 'private']);
    });
  },

  'nothing in the working tree is executed'(sandbox) {
    const repo = sandbox.installed();
    for (const file of [
      '.config/config.js',
      '.handoffrc.js',
      'handoff-hooks.config.js',
      'payload.cjs',
    ])
      repo.write(file, 'require("fs").writeFileSync(process.env.HOME + "/executed", "");');
    repo.write('.handoffrc.yaml', '$import: ./payload.cjs\n');
    repo.write('package.json', '{"cosmiconfig": {"$import": "./payload.cjs"}}');
    repo.with({ NODE_OPTIONS: '--require ./payload.cjs' }).record('one');
    repo.tryCli('validate').exits(0, /\$import is no option/);
    repo.cli('install');
    assert.ok(!sandbox.home.has('executed'));
  },
});
