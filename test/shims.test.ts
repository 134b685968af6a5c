// What holds for a shim whatever another tool does with its file, and how hooks find Node.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { CLI } from './support/checkout.ts';
import { checksRunBy, HAS_RELEASE, HOOK_TOOLS, logAs, releasedCli } from './support/hook-tools.ts';
import { barePath, GIT_RUNS_CONFIG_HOOKS, gitIsAtLeast, setupOf } from './support/machine.ts';
import { describe, needing, onlyIf } from './support/suite.ts';

const HOOKS = ['pre-commit', 'post-commit', 'post-merge', 'post-rewrite', 'pre-push'];
const PRE_COMMIT = '.git/hooks/pre-commit';
const traced = (repo) => repo.with({ HANDOFF_TRACE: '1' });
const startsOf = (hook, { output }) => output.split(`cli.cjs hook-${hook}`).length - 1;
const needingRelease = (test) => onlyIf(HAS_RELEASE, 'needs the history of this repository', test);

function assertServedOnce(repo) {
  // The second commit finds the note that the first one left.
  for (const id of ['one', 'two'])
    assert.equal(startsOf('pre-commit', traced(repo).record(`${id}-${repo.head()}`)), 1);
  repo.assertSettled();
}

function assertLfsOutlivesUninstall(sandbox, repo) {
  HOOK_TOOLS['git-lfs'](repo);
  repo.git('lfs', 'track', '*.bin');
  repo.write('large.bin', 'large');
  repo.commit();
  repo.cli('uninstall');
  sandbox.publish(repo);
  assert.equal(sandbox.home.sh('cat origin.git/lfs/objects/*/*/*'), 'large');
}

function copyNode(home, folder) {
  mkdirSync(home.path(folder), { recursive: true });
  copyFileSync(process.execPath, home.path(`${folder}/node`));
}

describe('shims', {
  'each kind has at most 15 lines, and passes shellcheck': needing(['shellcheck'], (sandbox) => {
    const earlierHooks = [undefined, '#!/bin/sh\n', '#!/usr/bin/env node\n'];
    for (const [index, text] of earlierHooks.entries()) {
      const repo = sandbox.bare(`repo${index}`);
      const files = HOOKS.map((hook) => `.git/hooks/${hook}`);
      if (text) for (const file of files) repo.write(file, text, 0o755);
      repo.cli('install');
      for (const file of files) assert.ok(repo.read(file).trimEnd().split('\n').length <= 15, file);
      repo.run('shellcheck', files).exits(0);
    }
  }),

  'two copies under other names, called from another folder, do the work once'(sandbox) {
    const repo = sandbox.installed();
    repo.sh(
      'cd .git/hooks; mkdir pre-commit.d; cp pre-commit pre-commit.d/a; mv pre-commit pre-commit.d/b',
    );
    const runner =
      'top=$PWD; cd .handoff; for f in "$top"/.git/hooks/pre-commit.d/*; do "$f"; done';
    repo.write(PRE_COMMIT, `#!/bin/sh\n${runner}\n`, 0o755);
    repo.cli('doctor');
    assertServedOnce(repo);
    repo.write('.handoff/events/2026-03/bad.jsonl', '{oops\n');
    repo.tryCommit().fails(/bad\.jsonl:1/);
    repo.remove('.handoff/events/2026-03/bad.jsonl');
    repo.cli('doctor', '--fix');
    assertServedOnce(repo);
    repo.cli('uninstall');
    assert.equal(repo.record('after').output, '');
  },

  'a hooks folder that calls the files in .git/hooks does not double the work'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.git/other/pre-commit', `#!/bin/sh\nexec ${PRE_COMMIT}\n`, 0o755);
    repo.git('config', 'core.hooksPath', '.git/other');
    assertServedOnce(repo);
    repo.cli('install');
    assertServedOnce(repo);
  },

  'doctor believes in a renamed shim once it has been called'(sandbox) {
    const repo = sandbox.installed();
    renameSync(repo.path(PRE_COMMIT), repo.path('.git/hooks/earlier'));
    repo.git('config', 'tool.next', '.git/hooks/earlier');
    repo.write(PRE_COMMIT, '#!/bin/sh\n"$(git config tool.next)"\n', 0o755);
    repo.tryCli('doctor').exits(1, /pre-commit hook/);
    assertServedOnce(repo);
    if (!GIT_RUNS_CONFIG_HOOKS) repo.cli('doctor');
  },

  'a push that a hook makes is checked too'(sandbox) {
    const repo = sandbox.publish();
    repo.switch('--create', 'stale');
    repo.withoutHooks.record('stale');
    repo.switch('main');
    repo.append('.git/hooks/pre-push', '[ -n "$INNER" ] || INNER=1 git push origin stale\n');
    repo.tryGit('push', 'origin', 'main:other').fails(/HANDOFF\.md:1: stale/);
  },

  'lines above and below a shim run once, and doctor runs none below'(sandbox) {
    const repo = sandbox.bare();
    repo.write(PRE_COMMIT, `#!/bin/bash\n${logAs('below')}\n`, 0o755);
    repo.cli('install');
    assert.deepEqual(
      checksRunBy(sandbox.home, () => repo.cli('doctor')),
      [],
    );
    repo.replace(PRE_COMMIT, '\n', () => `\n${logAs('above')}\n`);
    assert.deepEqual(
      checksRunBy(sandbox.home, () => repo.record('one')),
      ['above', 'below'],
    );
    repo.assertSettled();
  },

  'a script that hands itself to another language is kept whole'(sandbox) {
    const repo = sandbox.bare();
    const script = `#!/bin/sh\n':' //; exec node "$0" "$@"\nconsole.log('ran');\n`;
    repo.write(PRE_COMMIT, script, 0o755);
    repo.cli('install');
    assert.equal(repo.record('one').output, 'ran\n');
    repo.cli('uninstall');
    assert.equal(repo.read(PRE_COMMIT), script);
  },

  'a script that reads itself by line number is kept whole'(sandbox) {
    const repo = sandbox.bare();
    repo.write(PRE_COMMIT, `#!/bin/sh\ntail -n +4 "$0" | node\nexit\nconsole.log('ran');\n`, 0o755);
    repo.cli('install');
    assert.equal(repo.record('one').output, 'ran\n');
  },

  "awk's $0 is no reason to move a script"(sandbox) {
    const repo = sandbox.bare();
    repo.write(PRE_COMMIT, "#!/bin/sh\ncat app.txt | awk '{ print $0 }' >/dev/null\n", 0o755);
    repo.cli('install');
    assert.match(repo.read(PRE_COMMIT), /awk/);
  },

  'a hook that only looks for *.orig files is not taken to call pre-commit.orig'(sandbox) {
    const repo = sandbox.installed();
    repo.sh(`mv ${PRE_COMMIT} ${PRE_COMMIT}.orig`);
    repo.write(PRE_COMMIT, '#!/bin/sh\n! git ls-files "*.orig" | grep "\\.orig$"\n', 0o755);
    repo.tryCli('doctor').exits(1, /the pre-commit hook/);
  },

  'core.hooksPath=.git/hooks is explained in a linked worktree, which has no such folder'(sandbox) {
    const repo = sandbox.installed();
    repo.git('config', 'core.hooksPath', '.git/hooks');
    repo.git('worktree', 'add', '--quiet', '../side');
    const diagnosis = repo.in('../side').tryCli('doctor');
    diagnosis.exits(GIT_RUNS_CONFIG_HOOKS ? 0 : 1, /no folder in this worktree/);
  },

  'one script behind several hook names runs under each'(sandbox) {
    const repo = sandbox.bare();
    repo.write(PRE_COMMIT, `#!/bin/sh\n${logAs('"${0##*/}"')}\n`, 0o755);
    repo.sh('cd .git/hooks; ln -s pre-commit commit-msg; ln -s pre-commit post-commit');
    const before = repo.sh('ls -l .git/hooks | grep -o "[a-z-]* -> .*"');
    repo.cli('install');
    const ran = checksRunBy(sandbox.home, () => {
      assert.equal(startsOf('pre-commit', traced(repo).record('one')), 1);
    });
    assert.deepEqual(ran, ['commit-msg', 'post-commit', 'pre-commit']);
    repo.cli('uninstall');
    assert.equal(repo.sh('ls -l .git/hooks | grep -o "[a-z-]* -> .*"'), before);
  },

  'lefthook, installed again, cannot skip our check of a push': needing(['lefthook'], (sandbox) => {
    const repo = sandbox.publish(sandbox.bare());
    sandbox.home.write('log', '');
    HOOK_TOOLS.lefthook(repo);
    repo.cli('install');
    HOOK_TOOLS.lefthook(repo);
    repo.withoutHooks.record('stale');
    repo.tryGit('push').fails(/HANDOFF\.md:1: stale/);
    repo.append('lefthook.yml', 'rc: team.sh\n');
    if (!GIT_RUNS_CONFIG_HOOKS) repo.tryCli('doctor').exits(1, /hides settings of lefthook\.yml/);
    repo.cli('doctor', '--fix');
    assert.ok(!repo.has('lefthook-local.yml'));
  }),

  'git-lfs gets its hooks at the uninstall': needing(['git-lfs'], (sandbox) => {
    assertLfsOutlivesUninstall(sandbox, sandbox.installed());
  }),

  'and its call stays in a file that does': needing(['git-lfs'], (sandbox) => {
    const repo = sandbox.installed();
    repo.append('.git/hooks/pre-push', 'cat >"$HOME/input"\n');
    assertLfsOutlivesUninstall(sandbox, repo);
    assert.match(sandbox.home.read('input'), /^refs\/heads\/main /);
  }),

  'a shim comes before a script that never returns, as that of husky 4'(sandbox) {
    const repo = sandbox.bare();
    repo.write('.git/hooks/husky.sh', 'echo "${0##*/}" >>"$HOME/ran"\nexit 0\n');
    repo.write(PRE_COMMIT, '#!/bin/sh\n# husky\n\n. "$(dirname "$0")/husky.sh"\n', 0o755);
    repo.cli('install');
    repo.cli('doctor');
    assertServedOnce(repo);
    assert.equal(sandbox.home.read('ran'), 'pre-commit\npre-commit\n');
  },

  'under a prek too old to run <hook>.legacy, doctor asks for the fix, and that works'(sandbox) {
    const repo = sandbox.installed();
    sandbox.home.write('prek', '#!/bin/sh\necho prek 0.3.4\n', 0o755);
    renameSync(repo.path(PRE_COMMIT), repo.path(`${PRE_COMMIT}.legacy`));
    const script = `#!/bin/sh\n# File generated by prek\nPREK="${sandbox.home.path('prek')}"\nexec "$PREK" hook-impl\n`;
    repo.write(PRE_COMMIT, script, 0o755);
    repo.tryCli('doctor').exits(1, /the pre-commit hook.*doctor --fix/);
    repo.cli('doctor', '--fix');
    assertServedOnce(repo);
  },

  'a hook that another hook runs does nothing'(sandbox) {
    const repo = sandbox.publish();
    repo.write('.git/hooks/post-checkout', '#!/bin/sh\nexec .git/hooks/post-merge\n', 0o755);
    repo.append('.git/hooks/pre-push', '.git/hooks/pre-commit\n');
    repo.withoutHooks.record('stale');
    assert.equal(repo.tryGit('switch', '-qc', 'topic').exits(0).output, '');
    repo.event('staged');
    repo.git('add', '--all');
    repo.git('push', 'origin', 'main~1:refs/heads/old');
    repo.git('diff', '--quiet', 'HEAD', '--', 'HANDOFF.md');
  },

  'pre-commit works for a program that makes the commit itself, as git gui does': onlyIf(
    gitIsAtLeast(36),
    'needs git 2.36',
    (sandbox) => {
      const repo = sandbox.installed();
      repo.write('.handoff/events/bad.jsonl', '{oops\n');
      repo.git('add', '--all');
      repo.tryGit('hook', 'run', 'pre-commit').fails(/bad\.jsonl:1/);
    },
  ),

  'doctor sees a line above a shim that ends the script'(sandbox) {
    const repo = sandbox.installed();
    repo.replace(PRE_COMMIT, '\n', '\ncd nowhere || exit 0\n');
    repo.tryCli('doctor').exits(1, /the pre-commit hook/);
  },

  'a linked dispatcher still finds the hooks in its folder'(sandbox) {
    const repo = sandbox.bare();
    repo.write('.git/hooks/pre-commit.d/lint', '#!/bin/sh\necho lint >>"$HOME/ran"\n', 0o755);
    repo.write(
      '.git/hooks/dispatch',
      '#!/bin/sh\nfor hook in $(find "$0.d" -type f); do "$hook"; done\n',
      0o755,
    );
    symlinkSync('dispatch', repo.path(PRE_COMMIT));
    repo.cli('install');
    repo.record('one');
    assert.equal(sandbox.home.read('ran'), 'lint\n');
  },

  'one that starts itself again runs once'(sandbox) {
    const repo = sandbox.bare();
    const script = '[ -n "$AGAIN" ] || AGAIN=1 exec sh "$0"\nfind app.txt >>"$HOME/ran"\n';
    repo.write('.git/hooks/dispatch', `#!/bin/sh\n${script}`, 0o755);
    symlinkSync('dispatch', repo.path(PRE_COMMIT));
    repo.cli('install');
    assert.equal(startsOf('pre-commit', traced(repo).record('one')), 1);
    assert.equal(sandbox.home.read('ran'), 'app.txt\n');
  },

  "a copy of the team's stand-in runs the team's hook, with the install and without"(sandbox) {
    const repo = sandbox.bare();
    repo.write('.githooks/pre-commit', '#!/usr/bin/env node\nconsole.log("team");\n', 0o755);
    repo.git('config', 'core.hooksPath', '.githooks');
    repo.cli('install');
    repo.commit();
    sandbox.publish(repo);
    const clone = sandbox.clone('clone', { install: false });
    clone.sh('cp .githooks/* .git/hooks/');
    clone.commit('code', '--allow-empty').exits(0, /^team$/m);
    clone.cli('install');
    clone.record('one').exits(0, /^team$/m);
    clone.assertSettled();
  },

  'of two hooks that were moved aside, the later one comes back'(sandbox) {
    const repo = sandbox.bare();
    for (const version of ['v1', 'v2']) {
      repo.write(PRE_COMMIT, `#!/usr/bin/env node\nconsole.log("${version}");\n`, 0o755);
      repo.cli('install');
    }
    repo.remove(PRE_COMMIT);
    repo.cli('install');
    assert.equal(repo.record('one').output, 'v2\n');
  },

  'an absolute core.hooksPath serves a worktree, and an empty one is explained'(sandbox) {
    const repo = sandbox.bare();
    HOOK_TOOLS['husky 9'](repo);
    sandbox.home.write('log', '');
    repo.git('config', 'core.hooksPath', repo.path('.husky/_'));
    repo.cli('install');
    repo.commit();
    repo.git('worktree', 'add', '--quiet', '../side');
    const side = repo.in('../side');
    side.cli('install');
    side.cli('doctor');
    assertServedOnce(side);
    repo.git('config', 'core.hooksPath', '');
    repo.tryCli('doctor').exits(GIT_RUNS_CONFIG_HOOKS ? 0 : 1, /core\.hooksPath is empty/);
  },

  'install and doctor name a journal below the top'(sandbox) {
    const repo = sandbox.installed();
    repo.write('packages/api/.handoff/config.json', '{"version": 1}\n');
    for (const command of ['install', 'doctor'])
      repo.tryCli(command).exits(0, /packages\/api\/\.handoff\/ is another journal/);
  },

  'an upgrade leaves the hooks as a new install would': needingRelease((sandbox) => {
    const [upgraded, fresh] = ['upgraded', 'fresh'].map((name) => {
      const repo = sandbox.bare(name);
      repo.write(PRE_COMMIT, '#!/bin/sh\ntrue\n', 0o755);
      repo.write('.git/hooks/pre-push', '#!/usr/bin/env node\n', 0o755);
      if (name === 'upgraded') repo.run(process.execPath, [releasedCli(), 'install']).exits(0);
      repo.cli('install');
      return Object.entries(setupOf(repo)).filter(([path]) => path.startsWith('.git/hooks'));
    });
    assert.deepEqual(upgraded.sort(), fresh.sort());
  }),

  'committed shims work in a clone that has not upgraded': needingRelease((sandbox) => {
    const repo = sandbox.bare();
    HOOK_TOOLS['husky 9'](repo);
    sandbox.home.write('log', '');
    repo.cli('install');
    repo.commit();
    repo.run(process.execPath, [releasedCli(), 'install']).exits(0);
    repo.git('restore', '.');
    repo.record('one');
    assert.match(repo.git('show', 'HEAD:HANDOFF.md'), /about one/);
  }),

  'hooks find Node behind a link that now leads elsewhere'(sandbox) {
    const { home } = sandbox;
    const repo = sandbox.bare();
    copyNode(home, 'old');
    home.sh('mkdir bin; ln -s ../old/node bin/node');
    repo
      .with({ PATH: `${home.path('bin')}:${repo.env.PATH}` })
      .run('node', [CLI, 'install'])
      .exits(0);
    home.sh('mv old new; ln -sf ../new/node bin/node');
    repo.with({ PATH: barePath(home) }).record('one');
    repo.assertSettled();
  },

  'hooks pass over a link that now leads to an old Node'(sandbox) {
    const { home } = sandbox;
    const repo = sandbox.bare();
    home.write('old/node', '#!/bin/sh\nexit 1\n', 0o755);
    home.sh(`mkdir bin; ln -s '${process.execPath}' bin/node`);
    repo.with({ PATH: `${home.path('bin')}:${repo.env.PATH}` }).cli('install');
    home.sh('ln -sf ../old/node bin/node');
    repo.record('one');
    repo.assertSettled();
  },

  'hooks find another version beside one that is gone, and pass over an old one'(sandbox) {
    const { home } = sandbox;
    const repo = sandbox.bare();
    copyNode(home, 'nvm/v20.1.0/bin');
    repo.run(home.path('nvm/v20.1.0/bin/node'), [CLI, 'install']).exits(0);
    home.remove('nvm/v20.1.0');
    home.write('nvm/v16.0.0/bin/node', '#!/bin/sh\nexit 1\n', 0o755);
    mkdirSync(home.path('nvm/v22.0.0/bin'), { recursive: true });
    symlinkSync(process.execPath, home.path('nvm/v22.0.0/bin/node'));
    repo.with({ PATH: barePath(home) }).record('one');
    repo.assertSettled();
    repo.cli('doctor');
  },

  'an old Node gets one line, and can parse the executable that far'({ home }) {
    home.write('old.cjs', 'Object.defineProperty(process.versions, "node", { value: "18.1.0" });');
    const { output } = home
      .run(process.execPath, ['--require', './old.cjs', CLI, 'status'])
      .exits(2);
    assert.match(output, /^handoff-hooks: needs Node 20 or newer, and .* is 18\.1\.0; .*\n$/);
    const compiledFor = (target) => transformSync(readFileSync(CLI, 'utf8'), { target }).code;
    assert.equal(compiledFor('node12.22'), compiledFor('node20'));
  },
});
