// What a team does with husky after our install.
import assert from 'node:assert/strict';
import { PROJECT } from './support/checkout.ts';
import { GIT_RUNS_CONFIG_HOOKS } from './support/machine.ts';
import { describe } from './support/suite.ts';

const HUSKY_8 = `${PROJECT}test/tools/node_modules/husky8/lib/bin.js`;
const HUSKY_9 = `${PROJECT}node_modules/husky/bin.js`;

function husky(repo, ...args) {
  repo.run(process.execPath, args).exits(0);
}

function installedAfter(sandbox, ...args) {
  const repo = sandbox.bare();
  husky(repo, ...args);
  repo.cli('install');
  repo.record('first');
  return repo;
}

describe('husky', {
  'commands that husky 8 adds to a file of ours can block, and HUSKY=0 skips them'(sandbox) {
    const repo = installedAfter(sandbox, HUSKY_8, 'install');
    for (const command of ['false', 'true'])
      husky(repo, HUSKY_8, 'add', '.husky/pre-commit', command);
    repo.tryCommit().fails();
    repo.with({ HUSKY: '0' }).commit();
  },

  "another install leaves the team's own lines under husky 8 as they run"(sandbox) {
    const repo = installedAfter(sandbox, HUSKY_8, 'install');
    repo.replace('.husky/pre-commit', /.*set -e.*\n/, '');
    repo.append('.husky/pre-commit', 'wip=$(false)\ntrue\n');
    repo.commit();
    repo.git('worktree', 'add', '../side');
    for (const checkout of [repo, repo.in('../side')]) {
      checkout.cli('install');
      checkout.assertClean();
    }
  },

  'a pre-push file that is written over is named'(sandbox) {
    const repo = installedAfter(sandbox, HUSKY_9);
    repo.write('.husky/pre-push', 'npm test\n');
    const { stderr } = repo.tryGit('handoff', 'status').exits(0);
    assert.equal(/pre-push hook no longer runs/.test(stderr), !GIT_RUNS_CONFIG_HOOKS);
  },

  'our files stop nothing in a clone with core.autocrlf'(sandbox) {
    sandbox.publish(installedAfter(sandbox, HUSKY_9));
    const clone = sandbox.clone('clone', { flags: ['--config', 'core.autocrlf=true'] });
    husky(clone, HUSKY_9);
    clone.assertClean();
    clone.record('second');
    clone.git('push');
    clone.assertSettled();
  },

  'the setting that a removed husky leaves behind is named, and its folder stays away'(sandbox) {
    const repo = sandbox.bare();
    husky(repo, HUSKY_9);
    repo.remove('.husky');
    repo.tryCli('install').exits(GIT_RUNS_CONFIG_HOOKS ? 0 : 1, /core\.hooksPath is .* no folder/);
    assert.equal(repo.has('.husky'), false);
  },
});
