import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { stamped } from '../src/install/stamp.ts';
import { readWorkflow, runWorkflow, workflowPath } from './support/actions.ts';
import { HISTORY, PROJECT } from './support/checkout.ts';
import { eventLine } from './support/events.ts';
import { setupOf } from './support/machine.ts';
import { describe, needing } from './support/suite.ts';
import { packageTarball } from './support/tarball.ts';

const [CHECK, SYNC] = ['check', 'sync'].map(workflowPath);
const COMMIT = 'a'.repeat(40);
const LINE = '2026-03-01 10:00  spec-verify  PASSED\n';

const copiesIn = (repo) => readdirSync(repo.path('.github')).filter((name) => /\.gz$/.test(name));

function team(sandbox, ...flags) {
  const repo = sandbox.installed();
  // With this, npm and npx refuse to work in the project.
  repo.write('package.json', '{"devEngines": {"packageManager": {"name": "pnpm"}}}');
  if (flags.includes('tool.tgz')) repo.write('tool.tgz', packageTarball(sandbox));
  repo.cli('install', '--github', ...flags);
  repo.commit();
  sandbox.publish(repo);
  return { repo, host: sandbox.clone('host', { install: false }) };
}

function pushBranch(repo, name) {
  repo.switch('--create', name);
  repo.append(HISTORY, LINE.replace('\n', ` ${name}\n`));
  repo.record(name, { summary: `from ${name}` });
  repo.git('push', 'origin', name);
}

/** GitHub checks its trial merge out. */
function checkPullRequest(host, branch) {
  host.sh(`git fetch; git checkout --detach origin/main; git merge --no-ff origin/${branch}`);
  const context = { 'github.event.pull_request.head.sha': host.head(`origin/${branch}`) };
  return runWorkflow(host, 'check', { env: { GITHUB_BASE_REF: 'main' }, context });
}

function sync(host, { trunk = 'main', context } = {}) {
  host.git('fetch');
  const { outcome, temp } = runWorkflow(host, 'sync', { env: { GITHUB_REF_NAME: trunk }, context });
  outcome.exits(0);
  return temp;
}

/** Changes a workflow as another version of `install` would have written it. */
function restamp(repo, path, from, to) {
  const text = repo
    .read(path)
    .replace(/\n# Written by.*\n/, '')
    .replace(from, to);
  repo.write(
    path,
    stamped(text, (line) => `# ${line}`),
  );
}

function pretendVersion(repo, version) {
  const [copy] = copiesIn(repo);
  const name = `handoff-hooks-${version}-00000000.tar.gz`;
  repo.sh(`mv .github/${copy} .github/${name}`);
  for (const path of [CHECK, SYNC]) restamp(repo, path, copy, name);
  return name;
}

function assertRefused(repo, flags, pattern) {
  const before = setupOf(repo);
  repo.tryCli('install', ...flags).exits(2, pattern);
  assert.deepEqual(setupOf(repo), before);
}

describe('install --github', {
  'sets everything up once, from the package or the runtime, and uninstall takes it away'(sandbox) {
    const repo = sandbox.bare();
    assert.match(repo.cli('install', '--github', '--dry-run'), /handoff-sync\.yml/);
    repo.assertClean();
    repo.sh(`${/Next: (git add .*)/.exec(repo.cli('install', '--github'))[1]} -m set-up`);
    repo.assertClean();
    assert.equal(JSON.parse(repo.read('.handoff/config.json')).hooks.trunk, 'main');
    assert.match(repo.git('handoff', 'install', '--github'), /up to date/);
    assert.doesNotMatch(repo.cli('doctor'), /behind|workflow/);
    repo.cli('uninstall');
    assert.ok(!repo.has('.github'));
  },

  'pins every action, and gives a pull request no secret and no right to write'(sandbox) {
    const { repo } = team(sandbox);
    const check = readWorkflow(repo, 'check');
    assert.deepEqual(Object.keys(check.on), ['pull_request', 'merge_group']);
    assert.deepEqual(check.permissions, { contents: 'read' });
    assert.doesNotMatch(repo.read(CHECK), /secrets\./);
    assert.deepEqual(readWorkflow(repo, 'sync').on, { push: { branches: ['main'] } });
    const actions = (repo.read(CHECK) + repo.read(SYNC)).match(/uses: \S+/g);
    for (const action of actions) assert.match(action, /@[0-9a-f]{40}$/);
  },

  'writes what actionlint accepts': needing(['actionlint'], (sandbox) => {
    const repo = sandbox.bare();
    for (const flags of [[], ['--from', `github:owner/handoff-hooks#${COMMIT}`]]) {
      repo.cli('install', '--github', ...flags);
      repo.run('actionlint', [CHECK, SYNC]).exits(0);
    }
  }),

  'the committed copy can install a clone'(sandbox) {
    const { host } = team(sandbox);
    host.remove('package.json');
    host.sh('npx --yes --offline --package ./.github/*.tar.gz handoff-hooks install');
    assert.doesNotMatch(host.git('handoff', 'doctor'), /behind/);
  },

  'finds the default branch, or asks for it'(sandbox) {
    const repo = sandbox.bare('repo', '--initial-branch=develop');
    assertRefused(repo, ['--github'], /--github --trunk develop/);
    repo.sh('git branch main; git update-ref refs/remotes/origin/develop HEAD');
    repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/develop');
    repo.cli('install', '--github');
    assert.deepEqual(readWorkflow(repo, 'sync').on.push.branches, ['develop']);
    repo.cli('install', '--trunk', 'main');
    assert.deepEqual(readWorkflow(repo, 'sync').on.push.branches, ['main']);
  },

  'a branch name stays a name'(sandbox) {
    const { repo, host } = team(sandbox);
    const trunk = '!c++/it\'s,#$(x)`y`"$&THE_HASH';
    repo.switch('--create', trunk);
    repo.cli('install', '--trunk', trunk);
    assert.deepEqual(readWorkflow(repo, 'sync').on.push.branches, [
      '\\!c\\+\\+/it\'s,#$(x)`y`"$&THE_HASH',
    ]);
    repo.withoutHooks.record('unrendered');
    repo.withoutHooks.git('push', 'origin', trunk);
    sync(host, { trunk });
    host.assertFresh(`origin/${trunk}`);
    repo.git('branch', '${{github.token}}');
    assertRefused(repo, ['--github', '--trunk', '${{github.token}}'], /as code/);
  },

  'refuses a source that is not pinned, or that GitHub would not get'(sandbox) {
    const repo = sandbox.bare();
    const names = ['../out.tgz', 'ignored.tgz', 'lfs.tgz', '$(x).tgz', '${{ x }}.tgz', 'ok.tgz'];
    for (const name of names) repo.write(name, packageTarball(sandbox));
    repo.write('.gitignore', 'ignored.tgz\n');
    repo.write('.gitattributes', 'lfs.tgz filter=large\n');
    symlinkSync('ok.tgz', repo.path('link.tgz'));
    repo.git('update-index', '--add', '--cacheinfo', `160000,${COMMIT},vendor/sub`);
    for (const [from, pattern] of [
      ['../out.tgz', /outside this repository/],
      ['ignored.tgz', /git ignores ignored\.tgz/],
      ['lfs.tgz', /-text -filter/],
      ['link.tgz', /symbolic link/],
      ['vendor/sub/a.tgz', /submodule/],
      ['$(x).tgz', /only letters/],
      ['${{ x }}.tgz', /only letters/],
      ['app.txt', /no tarball of handoff-hooks/],
      ['handoff-hooks@latest', /there is no file/],
      ['https://example.invalid/a.git', /full commit/],
      ['github:a/b#abc1234', /full commit/],
      [`https://example.invalid/\${{x}}#${COMMIT}`, /only letters/],
      [`https://me:word@example.invalid/a#${COMMIT}`, /login/],
      [`http://example.invalid/a#${COMMIT}`, /https or ssh/],
    ])
      assertRefused(repo, ['--github', '--from', from], pattern);
    assertRefused(repo, ['--from', 'ok.tgz'], /goes with --github/);
    assertRefused(repo, ['--github', '--local'], /--local/);
    repo.write('.gitignore', '*.tar.gz\n');
    assertRefused(repo, ['--github'], /git ignores \.github\/handoff-hooks-/);
  },

  'doctor says when the workflows are behind, and install upgrades them with the same pin'(
    sandbox,
  ) {
    const repo = sandbox.bare();
    repo.write('vendor/my tool.tgz', packageTarball(sandbox));
    repo.in('vendor').cli('install', '--github', '--from', 'my tool.tgz');
    const current = repo.read(SYNC);
    restamp(repo, SYNC, 'timeout-minutes: 15', 'timeout-minutes: 5');
    repo.replace(CHECK, /\n/g, '\r\n');
    assert.match(repo.cli('doctor'), /behind this version: \S+sync\.yml; `git handoff install`/);
    repo.append('vendor/my tool.tgz', 'changed');
    assert.match(repo.cli('install'), /my tool\.tgz is missing or is not the file/);
    assert.equal(repo.read(SYNC), current);
  },

  'an upgrade replaces the copy, and an older version leaves it alone'(sandbox) {
    const { repo } = team(sandbox);
    const current = copiesIn(repo);
    pretendVersion(repo, '0.0.1');
    repo.cli('install');
    assert.deepEqual(copiesIn(repo), current);
    repo.assertClean();
    const newer = pretendVersion(repo, '100.0.0');
    assert.match(repo.cli('install'), /up to date/);
    assert.deepEqual(copiesIn(repo), [newer]);
  },

  "the team's own workflows stay, with the copy that they run, until --adopt"(sandbox) {
    const { repo } = team(sandbox);
    const old = pretendVersion(repo, '0.0.1');
    repo.replace(SYNC, 'ubuntu-latest', 'self-hosted');
    assert.match(repo.cli('install'), /sync\.yml was edited/);
    assert.equal(copiesIn(repo).length, 2);
    repo.cli('uninstall');
    assert.deepEqual([copiesIn(repo), repo.has(SYNC), repo.has(CHECK)], [[old], true, false]);
    repo.write(CHECK, 'name: Ours\n');
    assert.match(repo.cli('install', '--github'), /check\.yml is not from install/);
    repo.cli('install', '--github', '--adopt');
    assert.match(repo.sh('cat .handoff/archive/*.yml'), /name: Ours[^]*self-hosted/);
    assert.doesNotMatch(repo.cli('doctor'), /workflow/);
    assert.ok(!repo.has(`.github/${old}`));
  },
});

describe('the GitHub workflows', {
  'check a pull request, and summarize it even if it fails'(sandbox) {
    const { repo, host } = team(sandbox);
    pushBranch(repo, 'a');
    const good = checkPullRequest(host, 'a');
    good.outcome.exits(0);
    assert.match(good.temp.read('summary'), /### Opened\n\n- \*\*blocker\*\* from a/);
    repo.withoutHooks.record('bad', { ts: 'never' });
    repo.withoutHooks.git('push', 'origin', 'a');
    const bad = checkPullRequest(host, 'a');
    bad.outcome.exits(1, /^::error file=/m);
    assert.match(bad.temp.read('summary'), /from a/);
  },

  'check a branch from before the set-up'(sandbox) {
    const { repo, host } = team(sandbox);
    repo.switch('--create', 'old', 'HEAD~1');
    repo.write('app.txt', 'two\n');
    repo.commit();
    repo.git('push', 'origin', 'old');
    checkPullRequest(host, 'old').outcome.exits(0);
  },

  'check a merge group against its parent'(sandbox) {
    const { host } = team(sandbox);
    const checkGroup = () => {
      const context = {
        'github.event.merge_group.base_sha': host.head('HEAD~1'),
        'github.sha': host.head(),
      };
      return runWorkflow(host, 'check', { env: { GITHUB_BASE_REF: '' }, context });
    };
    host.switch('--detach');
    host.record('ahead');
    host.record('queued', { summary: 'in the queue' });
    const { outcome, temp } = checkGroup();
    outcome.exits(0);
    assert.equal(temp.read('summary').match(/\*\*blocker\*\*/g).length, 1);
    host.record('bad', { ts: 'never' });
    checkGroup().outcome.exits(1);
  },

  'keep the summary within what GitHub takes'(sandbox) {
    const { repo, host } = team(sandbox);
    const summary = 'a long story '.repeat(15);
    const lines = Array.from({ length: 7000 }, (_, n) => eventLine(`e${n}`, { summary }));
    repo.switch('--create', 'big');
    repo.write('.handoff/events/2026-03/big.jsonl', lines.join(''));
    repo.withoutHooks.commit();
    repo.withoutHooks.git('push', 'origin', 'big');
    const { outcome, temp } = checkPullRequest(host, 'big');
    outcome.exits(0);
    assert.ok(Buffer.byteLength(temp.read('summary')) < 2 ** 20);
    assert.match(temp.read('summary').slice(-200), /\d+ more: /);
  },

  'run no tarball but the pinned one'(sandbox) {
    const { repo, host } = team(sandbox, '--from', 'tool.tgz');
    pushBranch(repo, 'a');
    checkPullRequest(host, 'a').outcome.exits(0);
    host.append('tool.tgz', '\0');
    for (const name of ['check', 'sync']) {
      const { outcome, temp } = runWorkflow(host, name, { env: { GITHUB_REF_NAME: 'main' } });
      outcome.exits(1, /::error::tool\.tgz is missing, or is not the pinned file/);
      assert.ok(!temp.has('handoff-hooks'));
    }
  },

  'build the pinned commit of a git URL, and not a later one'(sandbox) {
    const source = sandbox.bare('source');
    source.sh(`cp -R "${PROJECT}dist" built`);
    source.write('package.json', '{"scripts": {"build": "mv built dist", "prepare": "exit 1"}}');
    source.sh('npm install --package-lock-only --ignore-scripts --offline');
    source.commit();
    const from = `git+file://${source.folder}#${source.head()}`;
    source.write('built/cli.cjs', 'process.exit(9)');
    source.commit();
    const { repo, host } = team(sandbox, '--from', from);
    pushBranch(repo, 'a');
    checkPullRequest(host, 'a').outcome.exits(0);
  },

  'sync the trunk directly, once, and write the report'(sandbox) {
    const { repo, host } = team(sandbox);
    pushBranch(repo, 'a');
    repo.git('push', 'origin', 'a:main');
    pushBranch(repo, 'unmerged');
    sync(host);
    const temp = sync(host);
    repo.sh('git switch main; git pull');
    repo.assertSettled();
    assert.deepEqual([repo.outcomes(), repo.head('HEAD~1')], [['PASSED a'], repo.head('a')]);
    assert.match(temp.read('handoff-report.html'), /from unmerged/);
  },

  'sync again if the trunk moves meanwhile'(sandbox) {
    const { repo, host } = team(sandbox);
    pushBranch(repo, 'a');
    pushBranch(repo, 'b');
    repo.git('push', 'origin', 'a:main');
    const moveTrunk = '#!/bin/sh\nrm "$0"\ngit -C ../origin.git update-ref refs/heads/main b\n';
    host.write('.git/hooks/pre-push', moveTrunk, 0o755);
    sync(host);
    assert.equal(host.head('origin/main~1'), repo.head('b'));
    host.assertFresh('origin/main');
  },

  'keep one pull request for a protected trunk, and close it when it is not needed'(sandbox) {
    const { repo, host } = team(sandbox);
    const protection = '#!/bin/sh\n[ "$1" != refs/heads/main ] || [ -z "$GITHUB_ACTIONS" ]\n';
    sandbox.home.write('origin.git/hooks/update', protection, 0o755);
    for (const name of ['a', 'b']) {
      pushBranch(repo, name);
      repo.git('push', 'origin', `${name}:main`);
      sync(host);
    }
    repo.git('fetch');
    assert.equal(sandbox.home.read('pulls'), '1\n');
    assert.equal(repo.head('origin/handoff-sync~1'), repo.head('origin/main'));
    repo.assertFresh('origin/handoff-sync');
    repo.cli('check', 'origin/main..origin/handoff-sync');
    repo.sh('git switch main; git pull; git handoff sync --commit; git push');
    sync(host);
    assert.equal(sandbox.home.read('pulls'), '');
  },

  'use a pull request on request, although the token could push'(sandbox) {
    const { repo, host } = team(sandbox);
    pushBranch(repo, 'a');
    repo.git('push', 'origin', 'a:main');
    sync(host, { context: { 'vars.HANDOFF_SYNC_BY_PULL_REQUEST': 'true' } });
    assert.equal(sandbox.home.read('pulls'), '1\n');
    assert.equal(host.head('origin/main'), repo.head('a'));
  },
});
