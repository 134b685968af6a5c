import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { PACKAGE_CALL, withCall, withoutCall } from '../src/install/script-text.ts';
import { CLI, PROJECT } from './support/checkout.ts';
import { barePath, GIT_RUNS_CONFIG_HOOKS } from './support/machine.ts';
import { describe, needing, onlyIf } from './support/suite.ts';
import { packageTarball } from './support/tarball.ts';

const CALL = 'handoff-hooks install --prepare || node -e 0';
const DEPENDENT = { devDependencies: { 'handoff-hooks': '*' } };
const RUNTIME = '.git/handoff-hooks';
const TOOLS = `${PROJECT}test/tools/node_modules`;
const NPM = 'npm --offline --no-audit --no-fund';

const scriptsOf = (repo, path = 'package.json') => JSON.parse(repo.read(path)).scripts;

/** A fresh clone of a project whose package.json has the call. */
function cloneOfProject(sandbox, change = () => undefined) {
  const repo = sandbox.installed();
  repo.write('package.json', JSON.stringify(DEPENDENT));
  repo.cli('install');
  change(repo);
  repo.withoutHooks.commit();
  sandbox.publish(repo.withoutHooks);
  return sandbox.clone('clone', { install: false });
}

function assertQuiet(repo) {
  assert.equal(repo.tryCli('install', '--prepare').exits(0).output, '');
}

/** One person installs, and a clone gets the hooks from the package manager alone. */
function cloneThrough(sandbox, manager, fields) {
  const repo = sandbox.bare();
  repo.write('.gitignore', 'node_modules\n.yarn\n.pnp.*\n');
  repo.write('tool.tgz', packageTarball(sandbox));
  const devDependencies = { 'handoff-hooks': 'file:./tool.tgz' };
  const scripts = { prepare: 'node -e 0 || echo failed' };
  repo.write(
    'package.json',
    `${JSON.stringify({ name: 'app', scripts, devDependencies, ...fields }, null, 2)}\n`,
  );
  repo.sh(`${manager} install`);
  repo.cli('install');
  repo.record('first');
  sandbox.publish(repo);
  return sandbox.clone('clone', { install: false });
}

function worksWith(program, fields = {}) {
  return onlyIf(!program || existsSync(`${TOOLS}/${program}`), 'needs test/tools', (sandbox) => {
    const manager = program ? `node "${TOOLS}/${program}"` : NPM;
    const clone = cloneThrough(sandbox, manager, fields);
    clone.sh(`${manager} install`);
    clone.assertClean();
    clone.sh('rm -rf node_modules .yarn');
    clone.record('second');
    clone.assertSettled();
    clone.git('handoff', 'doctor');
  });
}

describe('the prepare script', {
  'sets a clone up under npm': worksWith(''),
  'puts the hooks back each time that simple-git-hooks has removed them': needing(
    ['simple-git-hooks'],
    (sandbox) => {
      const clone = cloneThrough(sandbox, NPM, {
        scripts: { prepare: 'simple-git-hooks' },
        'simple-git-hooks': { 'pre-commit': 'echo ran >>.git/simple.log' },
      });
      for (const id of ['second', 'third']) {
        clone.sh(`${NPM} install`);
        clone.record(id);
        clone.assertSettled();
      }
      assert.equal(clone.read('.git/simple.log'), 'ran\nran\n');
    },
  ),
  'does so too where the project does not depend on us, until it does': needing(
    ['simple-git-hooks'],
    (sandbox) => {
      const repo = sandbox.bare();
      const manifest = {
        scripts: { prepare: 'simple-git-hooks' },
        devDependencies: { 'simple-git-hooks': '*' },
        'simple-git-hooks': { 'pre-commit': 'echo ran >>.git/simple.log' },
      };
      const scripts = () => JSON.parse(repo.read('package.json')).scripts;
      repo.write('package.json', JSON.stringify(manifest));
      repo.cli('install');
      repo.commit();
      repo.sh(`${NPM} run prepare`);
      repo.record('second');
      repo.assertSettled();
      assert.equal(repo.read('.git/simple.log'), 'ran\n');
      sandbox.publish(repo);
      const without = sandbox.clone('without', { install: false });
      assert.equal(without.run('sh', ['-c', `${NPM} run prepare`]).exits(0).stderr, '');

      repo.replace(
        'package.json',
        '"devDependencies":{',
        '"devDependencies":{"handoff-hooks":"*",',
      );
      repo.cli('install');
      assert.equal(scripts().prepare, `simple-git-hooks && (${PACKAGE_CALL})`);
      repo.cli('uninstall');
      assert.deepEqual(scripts(), manifest.scripts);
    },
  ),
  'is added by doctor --fix where such a tool comes after us': onlyIf(
    !GIT_RUNS_CONFIG_HOOKS,
    "git's config-based hooks need no such call",
    (sandbox) => {
      const repo = sandbox.installed();
      repo.write('package.json', JSON.stringify({ devDependencies: { 'simple-git-hooks': '*' } }));
      repo.cli('doctor', '--fix');
      assert.match(JSON.parse(repo.read('package.json')).scripts.prepare, /handoff/);
    },
  ),
  'sets a clone up under pnpm': worksWith('pnpm/bin/pnpm.cjs'),
  'sets a clone up under yarn 1': worksWith('yarn/bin/yarn.js'),
  'sets a clone up under yarn 4': worksWith('yarn4/bin/yarn.js', {
    private: true,
    packageManager: 'yarn@4.0.0',
  }),

  'lets a production install pass, with the program or without'(sandbox) {
    const clone = cloneThrough(sandbox, NPM);
    clone.sh(`${NPM} ci --omit=dev`);
    assertQuiet(clone.with({ NODE_ENV: 'production' }));
    assert.ok(!clone.has(RUNTIME));
  },

  "keeps the output and the exit code of the team's own script"({ home }) {
    home.write('bin/handoff-hooks', '#!/bin/sh\ntouch "$HOME/called"\nexit 3\n', 0o755);
    const shell = home.with({ PATH: `${home.path('bin')}:${home.env.PATH}` });
    for (const script of [
      'echo a',
      'echo a && false',
      'echo a || echo b',
      'false || exit 0',
      'echo a;',
      'echo a &',
      'exec echo a',
      'echo a # why && false',
      'false || true  # why',
      '# nothing yet',
      'echo "a # b"',
      "echo 'a' # it's so",
      'echo a\necho b\n',
      '(false) || echo b',
      'cd bin && ls',
    ]) {
      const [before, after] = [script, withCall(script, PACKAGE_CALL)].map((text) =>
        shell.run('sh', ['-c', text]),
      );
      assert.deepEqual([after.exitCode, after.output], [before.exitCode, before.output], script);
      assert.equal(home.has('called'), before.exitCode === 0, script);
      assert.equal(withoutCall(withCall(script, PACKAGE_CALL), PACKAGE_CALL), script);
      home.sh('rm -f called');
    }
  },

  'is added once, keeps the layout of package.json, and goes with uninstall'(sandbox) {
    const repo = sandbox.installed();
    const withHusky = { scripts: { prepare: 'husky' }, dependencies: { 'handoff-hooks': '1' } };
    for (const [manifest, prepare] of [
      [DEPENDENT, CALL],
      [withHusky, `husky && (${CALL})`],
    ]) {
      const layOut = (value) =>
        `\ufeff${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}`;
      repo.write('package.json', layOut(manifest));
      assert.match(repo.cli('install', '--dry-run'), /package\.json/);
      assert.equal(repo.read('package.json'), layOut(manifest));
      assert.match(repo.cli('install'), /git add .*package\.json[^]*packages sets up each other/);
      assert.match(repo.cli('install'), /up to date/);
      assert.equal(repo.read('package.json'), layOut({ ...manifest, scripts: { prepare } }));
      repo.cli('uninstall');
      assert.equal(repo.read('package.json'), layOut(manifest));
    }
  },

  'is not added where it does not belong'(sandbox) {
    const repo = sandbox.installed();
    const own = { ...DEPENDENT, scripts: { prepare: 'handoff-hooks install' } };
    for (const [text, ...flags] of [
      ['{"dependencies": null}'],
      ['{ broken'],
      [JSON.stringify(own)],
      [JSON.stringify(DEPENDENT), '--local'],
    ]) {
      repo.write('package.json', text);
      repo.cli('install', ...flags);
      assert.equal(repo.read('package.json'), text);
    }
  },

  'gives a package that yarn 4 may publish no postinstall'(sandbox) {
    const repo = sandbox.installed();
    repo.write('package.json', JSON.stringify({ ...DEPENDENT, packageManager: 'yarn@4.0.0' }));
    assert.match(repo.cli('install'), /`yarn prepare` once/);
    assert.deepEqual(scriptsOf(repo), { prepare: CALL });
  },

  'goes into one package of a monorepo, and sets up the whole clone from there'(sandbox) {
    const clone = cloneOfProject(sandbox, (repo) => {
      repo.write('package.json', '{}');
      for (const name of ['api', 'web'])
        repo.write(`apps/${name}/package.json`, JSON.stringify(DEPENDENT));
      repo.commit();
      repo.in('apps/web').cli('install');
      repo.cli('install');
    });
    const scripts = ['api', 'web'].map((name) => scriptsOf(clone, `apps/${name}/package.json`));
    assert.deepEqual(scripts, [undefined, { prepare: CALL }]);
    assertQuiet(clone.in('apps/web'));
    clone.record('second');
    clone.assertSettled();
  },

  'changes no tracked file, and does not make later installs local'(sandbox) {
    const clone = cloneOfProject(sandbox, (repo) => {
      repo.write('HANDOFF.md', 'Written by hand\n');
      repo.remove('.gitattributes');
    });
    const inScript = clone.with({ npm_lifecycle_event: 'prepare' });
    assert.equal(inScript.tryCli('install').exits(0).output, '');
    assert.ok(clone.has(RUNTIME));
    clone.assertClean();
    clone.cli('install', '--adopt');
    assert.ok(clone.has('.gitattributes'));
  },

  'works after husky, whose scripts have our call'(sandbox) {
    const clone = cloneOfProject(sandbox, (repo) => {
      repo.sh('husky');
      repo.cli('install');
    });
    clone.sh('husky');
    assertQuiet(clone);
    clone.assertClean();
    clone.record('second');
    clone.assertSettled();
  },

  'passes with a foreign hooks folder, and names a failure in one line'(sandbox) {
    const clone = cloneOfProject(sandbox, (repo) => repo.write('githooks/pre-commit', 'true\n'));
    for (const folder of ['githooks', sandbox.home.path('shared')]) {
      clone.git('config', 'core.hooksPath', folder);
      clone.tryCli('install', '--prepare').exits(0, /^(?:.*will not run.*\n)?$/);
      clone.assertClean();
    }
    assert.ok(!sandbox.home.has('shared'));
    clone.git('config', '--unset', 'alias.handoff');
    clone.write('.git/config.lock', '');
    clone.tryCli('install', '--prepare').exits(0, /^.*was not set up.*\n$/);
  },

  'does nothing without git, when read-only, or inside a repository that is not its own'(sandbox) {
    const clone = cloneOfProject(sandbox);
    const noGit = barePath(sandbox.home);
    sandbox.home.sh(`rm "${noGit}/git"`);
    assertQuiet(clone.with({ PATH: noGit }));
    assertQuiet(clone.with({ HANDOFF_READONLY: '1' }));
    assertQuiet(sandbox.home);
    for (const folder of ['node_modules/app', '.cache/app']) {
      clone.write(`${folder}/package.json`, clone.read('package.json'));
      assertQuiet(clone.in(folder));
    }
    const other = sandbox.bare('other');
    other.write('vendor/app/package.json', clone.read('package.json'));
    other.commit();
    assertQuiet(other.in('vendor/app'));
    assert.deepEqual([clone.has(RUNTIME), other.has(RUNTIME)], [false, false]);
  },
});

describe('a clone without the install', {
  'is told so once, on stderr, by add or status'(sandbox) {
    sandbox.publish();
    for (const args of [['status'], ['add', '--agent', 'a', '--type', 'todo', '--summary', 'x']]) {
      const clone = sandbox.clone(args[0], { install: false });
      const [first, second] = [1, 2].map(() => clone.run('node', [CLI, ...args]).exits(0));
      assert.match(first.stderr, /^.*not installed.*`npx handoff-hooks install`\n$/);
      assert.equal(second.stderr, '');
    }
  },

  'is not told in CI or under --json, nor is one without a journal'(sandbox) {
    const installed = sandbox.publish();
    const clone = sandbox.clone('clone', { install: false });
    for (const { stderr } of [
      installed.tryCli('status'),
      clone.with({ CI: 'true' }).tryCli('status'),
      clone.tryCli('status', '--json'),
      sandbox.bare('plain').tryCli('status'),
    ])
      assert.doesNotMatch(stderr, /not installed/);
    clone.tryCli('status').exits(0, /not installed/);
  },
});
