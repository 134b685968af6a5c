import assert from 'node:assert/strict';
import { PROJECT } from './support/checkout.ts';
import { assertMainJob, GIT_RUNS_CONFIG_HOOKS } from './support/machine.ts';
import { describe, needing } from './support/suite.ts';

const LOG = 'echo ran >>"$HOME/ran"';
const runsOf = ({ home }) => (home.has('ran') ? home.read('ran').split('\n').length - 1 : 0);

/** One commit runs the other tool once and carries its render, and a stale push is refused. */
function assertBothRun(sandbox, repo) {
  const before = runsOf(sandbox);
  repo.record(`e${before}`);
  assert.equal(runsOf(sandbox), before + 1);
  repo.assertSettled();
  repo.event('stale');
  repo.withoutHooks.commit('stale');
  repo.tryGit('push', 'origin', 'HEAD').fails(/HANDOFF\.md:1: stale/);
  repo.git('reset', '--quiet', '--hard', 'HEAD~1');
}

/** A manager that takes the hook files over cannot be stopped on older git; there it must be loud, and mendable. */
function recoverIfDisplaced(repo) {
  repo.tryCli('doctor').exits(1, /doctor --fix/);
  if (GIT_RUNS_CONFIG_HOOKS) return;
  repo.tryGit('handoff', 'status').exits(0, /pre-commit hook no longer runs/);
  repo.cli('doctor', '--fix');
}

const MANAGERS = {
  husky(repo) {
    repo.run(process.execPath, [`${PROJECT}/node_modules/husky/bin.js`]).exits(0);
    if (!repo.has('.husky/pre-commit')) repo.write('.husky/pre-commit', `${LOG}\nexit 0\n`);
  },
  lefthook(repo) {
    repo.write(
      'lefthook.yml',
      `pre-commit:\n  commands:\n    log:\n      run: ${LOG}\npre-push:\n  commands:\n    nothing:\n      run: "true"\n`,
    );
    repo.sh('lefthook install --force');
  },
  'pre-commit'(repo) {
    const hook = {
      id: 'log',
      name: 'log',
      entry: `sh -c '${LOG}'`,
      language: 'system',
      always_run: true,
      pass_filenames: false,
      stages: ['commit'],
    };
    repo.write(
      '.pre-commit-config.yaml',
      JSON.stringify({ repos: [{ repo: 'local', hooks: [hook] }] }),
    );
    repo.sh('pre-commit install --hook-type pre-commit --hook-type pre-push');
  },
};

const managerTests = Object.entries(MANAGERS).flatMap(([name, setUp]) => [
  [
    `${name}, installed before us and then again`,
    needing([name], (sandbox) => {
      const repo = sandbox.publish(sandbox.bare());
      setUp(repo);
      repo.cli('install');
      repo.cli('doctor');
      assertBothRun(sandbox, repo);
      setUp(repo);
      assertBothRun(sandbox, repo);
      repo.cli('doctor', '--fix');
      assertBothRun(sandbox, repo);
      repo.cli('uninstall');
      const before = runsOf(sandbox);
      assert.doesNotMatch(repo.record('after').output, /handoff-hooks/);
      assert.equal(runsOf(sandbox), before + 1);
    }),
  ],
  [
    `${name}, installed after us`,
    needing([name], (sandbox) => {
      const repo = sandbox.publish();
      setUp(repo);
      const needsNoFix = name === 'pre-commit' || (name === 'lefthook' && GIT_RUNS_CONFIG_HOOKS);
      if (needsNoFix) repo.cli('doctor');
      else recoverIfDisplaced(repo);
      assertBothRun(sandbox, repo);
    }),
  ],
]);

const withLfs = (order) =>
  needing(['git-lfs'], (sandbox) => {
    const repo = sandbox.bare();
    if (order === 'before') repo.git('lfs', 'install', '--local');
    repo.cli('install');
    if (order === 'after') repo.tryGit('lfs', 'install', '--local');
    repo.git('lfs', 'track', '*.bin');
    repo.write('large.bin', 'large');
    repo.commit();
    assertMainJob(sandbox, repo);
    sandbox.publish(repo);
    assert.equal(sandbox.home.sh('cat origin.git/lfs/objects/*/*/*'), 'large');
    repo.cli('doctor');
  });

const LEFTHOOK_JOBS = Object.fromEntries(
  [
    ['pre-commit', LOG],
    ['post-commit', 'true'],
    ['pre-push', 'true'],
  ].map(([hook, run]) => [hook, { commands: { job: { run } } }]),
);
const jobsAs = (format) =>
  Object.entries(LEFTHOOK_JOBS)
    .map(([hook, { commands }]) => format(hook, commands.job.run))
    .join('');
const LEFTHOOK_CONFIGS = {
  'lefthook.yml': jobsAs(
    (hook, run) => `${hook}:\r\n  commands:\r\n    job:\r\n      run: '${run}'\r\n`,
  ),
  '.config/lefthook.toml': jobsAs((hook, run) => `[${hook}.commands.job]\nrun = '${run}'\n`),
  '.lefthook.json': JSON.stringify(LEFTHOOK_JOBS, undefined, 2),
};

const newWorktreeTests = Object.entries(LEFTHOOK_CONFIGS).map(([path, config]) => [
  `lefthook, run in a new worktree by ${path}, costs not even one check`,
  needing(['lefthook'], (sandbox) => {
    const repo = sandbox.publish(sandbox.bare());
    repo.write(path, config);
    repo.sh('lefthook install');
    repo.commit();
    repo.cli('install');
    repo.commit();
    assert.match(repo.cli('install'), /up to date|already/);
    repo.git('worktree', 'add', '--quiet', '../new');
    repo.in('../new').sh('lefthook install --force');
    assertBothRun(sandbox, repo.in('../new'));
    repo.cli('uninstall');
    assert.equal(repo.read(path), config);
  }),
]);

describe('other hooks', {
  ...Object.fromEntries(managerTests),
  ...Object.fromEntries(newWorktreeTests),
  'lefthook, installed again from another worktree': needing(['lefthook'], (sandbox) => {
    const repo = sandbox.publish(sandbox.bare());
    MANAGERS.lefthook(repo);
    repo.commit();
    repo.git('worktree', 'add', '--quiet', '../older');
    repo.cli('install');
    repo.commit();
    repo.git('worktree', 'add', '--quiet', '../newer');
    MANAGERS.lefthook(repo.in('../older'));
    assertBothRun(sandbox, repo);

    const newer = repo.in('../newer');
    MANAGERS.lefthook(newer);
    newer.commit('code', '--allow-empty');
    assertBothRun(sandbox, repo);
    MANAGERS.lefthook(newer);
    assertBothRun(sandbox, repo);
    repo.cli('uninstall');
    newer.assertClean();
  }),
  "one worktree's own lefthook settings cost the others nothing": needing(
    ['lefthook'],
    (sandbox) => {
      const repo = sandbox.publish(sandbox.bare());
      MANAGERS.lefthook(repo);
      repo.cli('install');
      repo.commit();
      repo.git('worktree', 'add', '--quiet', '../side');
      const side = repo.in('../side').with({ HANDOFF_TRACE: '1' });
      side.write('.lefthook-local.yml', 'colors: false\n');
      side.commit();
      assert.doesNotMatch(side.commit('code', '--allow-empty').stderr, /cli\.cjs/);
      MANAGERS.lefthook(repo);
      assertBothRun(sandbox, repo);
    },
  ),
  'git-lfs, installed before us': withLfs('before'),
  'git-lfs, installed after us': withLfs('after'),

  'an existing hook in any language keeps its name, arguments, input, neighbours and veto'(
    sandbox,
  ) {
    const repo = sandbox.bare();
    repo.write(
      '.git/hooks/pre-push',
      `#!/usr/bin/env node
      const [fs, path] = [require('fs'), require('path')];
      fs.appendFileSync(process.env.HOME + '/seen', [path.basename(process.argv[1]), process.argv[2], fs.readFileSync(0)].join(' '));
      process.exit(fs.existsSync(__dirname + '/veto') || !fs.existsSync(__dirname + '/../../app.txt') ? 3 : 0);`,
      0o755,
    );
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n', 0o644);
    repo.cli('install');
    repo.append('.git/hooks/pre-push', 'cat >"$HOME/appended"\n');
    repo.cli('install');
    repo.commit();
    sandbox.publish(repo);
    const update = `refs/heads/main ${repo.head()} refs/heads/main ${'0'.repeat(40)}\n`;
    assert.deepEqual(
      [sandbox.home.read('seen'), sandbox.home.read('appended')],
      [`pre-push origin ${update}`, update],
    );
    repo.write('.git/hooks/veto', '');
    repo.tryGit('push', 'origin', 'main:other').fails();
  },

  'what an existing pre-commit hook stages is validated and rendered too'(sandbox) {
    const repo = sandbox.bare();
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\ngit add .handoff\n', 0o755);
    repo.cli('install');
    repo.commit();
    repo.event('late');
    repo.git('commit', '--allow-empty', '-m', 'x');
    repo.assertSettled();
  },

  'hooks behind links: a linked hooks folder, and one hook that is a link to another'(sandbox) {
    const repo = sandbox.bare();
    repo.write(
      'tools/hooks/post-commit',
      '#!/usr/bin/env node\nconsole.log("ran as " + require("path").basename(process.argv[1]));\n',
      0o755,
    );
    repo.sh(
      'rm -r .git/hooks; ln -s ../tools/hooks .git/hooks; ln -s post-commit tools/hooks/post-checkout',
    );
    repo.cli('install');
    assert.equal(repo.commit().output, 'ran as post-commit\n');
    assert.equal(
      repo.tryGit('switch', '--quiet', '--create', 'other').output,
      'ran as post-checkout\n',
    );
    repo.cli('uninstall');
    assert.equal(repo.sh('ls tools'), 'hooks\n');
  },

  'a hook that is displaced twice is saved, not lost'(sandbox) {
    const repo = sandbox.bare();
    for (const text of ['older', 'newer']) {
      repo.write('.git/hooks/post-merge', `#!/usr/bin/env node\n// ${text}\n`, 0o755);
      repo.cli('install');
    }
    repo.cli('uninstall');
    assert.match(repo.sh('cat .git/handoff-hooks-saved/* .git/hooks/post-merge'), /older[^]*newer/);
  },

  'a tracked hooks folder still works for a clone without the tool'(sandbox) {
    const repo = sandbox.bare();
    repo.write('.githooks/lib.sh', `${LOG}\n`);
    repo.write('.githooks/pre-commit', '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n', 0o755);
    repo.git('config', 'core.hooksPath', '.githooks');
    repo.tryCli('install').exits(0, /git add .* \.githooks &&/);
    repo.commit();
    assertBothRun(sandbox, sandbox.publish(repo));
    const [clone, before] = [
      sandbox.clone('clone', { install: false, flags: ['--config', 'core.hooksPath=.githooks'] }),
      runsOf(sandbox),
    ];
    clone.record('x').exits(0, /npx handoff-hooks install/);
    assert.equal(runsOf(sandbox), before + 1);
    clone.assertClean();
  },

  "husky's own pre-push still gets its input, and a new worktree is covered or named": needing(
    ['husky'],
    (sandbox) => {
      const repo = sandbox.bare();
      MANAGERS.husky(repo);
      repo.write('.husky/pre-push', 'cat >"$HOME/input"\n');
      assert.equal(/npx husky/.test(repo.cli('install')), !GIT_RUNS_CONFIG_HOOKS);
      repo.commit();
      sandbox.publish(repo);
      assert.match(sandbox.home.read('input'), /^refs\/heads\/main .*\n$/);
      repo.with({ HUSKY: '0' }).tryCli('doctor').exits(1, /HUSKY/);
      repo.git('worktree', 'add', '--quiet', '../side');
      if (!GIT_RUNS_CONFIG_HOOKS)
        return repo.tryCli('doctor').exits(1, /husky is not set up in .*side/);
      repo.in('../side').record('covered');
      return repo.in('../side').assertSettled();
    },
  ),
});

describe("a global hooks folder that hands on to the repository's", {
  'raises no alarm'(sandbox) {
    const repo = sandbox.installed();
    for (const hook of ['pre-commit', 'post-commit', 'post-merge', 'post-rewrite', 'pre-push'])
      sandbox.home.write(`global/${hook}`, '#!/bin/sh\nexec ".git/hooks/${0##*/}" "$@"\n', 0o755);
    repo.git('config', '--global', 'core.hooksPath', sandbox.home.path('global'));
    repo.record('second');
    repo.assertSettled();
    repo.git('handoff', 'doctor', '--fix');
    assert.equal(repo.tryGit('handoff', 'status').exits(0).stderr, '');
    repo.record('third');
    repo.assertSettled();
  },
});
