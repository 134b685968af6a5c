import assert from 'node:assert/strict';
import { batchOf, refsIn } from './support/checkout.ts';
import { helperRender } from './support/helper-render.ts';
import { describe } from './support/suite.ts';

const ALL = 'f1 f2 f3 first m1';

/** After `script`, every new commit is fresh and the last one holds `ids`. */
const yields = (ids, script) => (sandbox) => {
  const repo = sandbox.diverged();
  const before = repo.head();
  repo.sh(script);
  assert.equal(repo.ids('HEAD'), ids);
  repo.assertSettled(`${before}..HEAD`);
};

describe('merging', {
  merge: yields(ALL, 'git merge feature'),
  'merge -X theirs of an annotated tag': yields(
    ALL,
    'git tag -am v1 v1 feature; git merge -X theirs v1',
  ),
  squash: yields(ALL, 'git merge --squash feature; git commit -nm squash'),
  rebase: yields(ALL, 'git rebase main feature'),
  'rebase --apply': yields(ALL, 'git rebase --apply main feature'),
  'rebase --onto': yields('f3 first m1', 'git rebase --onto main feature~1 feature'),
  'rebase -i, reordered and squashed': yields(
    ALL,
    `GIT_SEQUENCE_EDITOR="sed -i.bak -e '1{h;d;}' -e '3{s/^pick/squash/;G;}'" git rebase -i main feature`,
  ),
  'rebase --rebase-merges': yields(
    ALL,
    'git switch -c side feature~3; git cherry-pick feature; git switch -C feature feature~1; git merge side; git rebase --rebase-merges main',
  ),
  'cherry-pick of one': yields('f2 first m1', 'git cherry-pick feature~1'),
  'cherry-pick of a commit that only the reflog has': yields(
    'f3 first m1',
    'tip=$(git rev-parse feature); git branch -D feature; git cherry-pick $tip',
  ),
  'cherry-pick of a range': yields(ALL, 'git cherry-pick main..feature'),
  'cherry-pick -n twice': yields(
    'f1 f3 first m1',
    'git cherry-pick -n feature~2; git cherry-pick -n feature; git commit -nm picks',
  ),
  'cherry-pick, then merge': yields(ALL, 'git cherry-pick feature~1; git merge feature'),
  'revert of several': yields(
    'f3 first m1',
    'git merge feature; git revert --no-edit feature~2 feature~1',
  ),
  'revert of a merge': yields(
    'f1 f2 f3 first',
    'git switch feature; git merge main; git revert --no-edit -m 1 HEAD',
  ),
  'am -3': yields('f2 first m1', 'git format-patch -1 --stdout feature~1 | git am -3'),

  'a criss-cross in which one side reverted'(sandbox) {
    const repo = sandbox.diverged();
    repo.sh(
      'old=$(git rev-parse main); git merge feature; git revert --no-edit feature~1; git switch feature; git merge $old',
    );
    repo.record('f4');
    repo.git('merge', 'main');
    assert.equal(repo.ids('HEAD'), 'f1 f3 f4 first m1');
    repo.assertSettled();
  },

  'unrelated histories, in a SHA-256 repository'(sandbox) {
    const [repo, other] = ['repo', 'other'].map((name) =>
      sandbox.bare(name, '--object-format=sha256'),
    );
    for (const [each, id] of [
      [repo, 'ours'],
      [other, 'theirs'],
    ]) {
      each.cli('install');
      each.record(id);
    }
    repo.git('pull', '--no-rebase', '--allow-unrelated-histories', other.folder, 'main');
    assert.equal(repo.ids('HEAD'), 'ours theirs');
    repo.assertSettled();
  },

  'merge-tree renders for the two commits, wherever HEAD is'(sandbox) {
    const repo = sandbox.diverged();
    repo.switch('--detach', 'main~1');
    const { exitCode, stdout } = repo.tryGit('merge-tree', '--write-tree', 'main', 'feature');
    if (/^git version 2\.3[4-7]/.test(repo.git('--version'))) return assert.notEqual(exitCode, 0);
    assert.deepEqual(
      refsIn(repo.git('show', `${stdout.trim()}:HANDOFF.md`))
        .sort()
        .join(' '),
      ALL,
    );
    return repo.assertFresh(stdout.trim());
  },

  'a stash comes back into a fresh working tree, with or without its untracked events'(sandbox) {
    const repo = sandbox.installed();
    for (const flag of ['--include-untracked', '--no-include-untracked']) {
      repo.add('blocker', 'stashed', '--render');
      repo.git('stash', flag);
      repo.event(`meanwhile${flag}`);
      repo.sh(`git add ${batchOf(`meanwhile${flag}`)}; git commit -m meanwhile; git stash pop`);
      repo.assertFresh();
      repo.commit();
    }
  },

  'an autostash around a merge and around a rebase'(sandbox) {
    for (const command of ['merge', 'rebase']) {
      const repo = sandbox.diverged(sandbox.installed(command));
      repo.add('blocker', 'in flight', '--render');
      repo.git('add', '--all');
      repo.git(command, '--autostash', 'feature');
      assert.deepEqual([repo.git('stash', 'list'), repo.events().length], ['', 6]);
      repo.assertFresh('HEAD');
      repo.assertFresh();
    }
  },

  'a hand edit in an autostash is saved, and a hook says where'(sandbox) {
    for (const command of ['merge', 'rebase']) {
      const repo = sandbox.diverged(sandbox.installed(command));
      repo.append('HANDOFF.md', 'my note\n');
      const { output } = repo.tryGit(command, '--autostash', 'feature').exits(0);
      const [, copy] = /saved as (\S+?)\. /.exec(output);
      assert.match(repo.read(copy), /my note/);
    }
  },

  'two clones append to one batch, and the pull says what came in'(sandbox) {
    const [repo, other] = [sandbox.publish(), sandbox.clone('other')];
    other.record('theirs', {
      path: batchOf('first'),
      resolves: ['first'],
      next_actions: ['call ops'],
    });
    other.git('push');
    repo.record('ours', { path: batchOf('first') });
    repo
      .tryGit('pull', '--rebase')
      .exits(
        0,
        /opened blocker: about theirs/,
        /opened action: call ops/,
        /closed blocker: about first/,
      );
    assert.equal(repo.ids('HEAD'), 'first ours theirs');
    repo.assertSettled();
  },

  "both sides' changes to the config count"(sandbox) {
    const repo = sandbox.diverged();
    repo.replace('.handoff/config.json', '{', '{\n  "team": "x",');
    repo.commit();
    repo.switch('feature');
    repo.replace('.handoff/config.json', '20', '2');
    repo.commit();
    repo.switch('main');
    repo.git('merge', 'feature');
    repo.assertSettled();
  },

  'sides that the Python helper rendered, or nobody did'(sandbox) {
    const repo = sandbox.installed().withoutHooks;
    for (const branch of ['theirs', 'ours']) {
      repo.switch('--create', branch, 'main');
      repo.event(branch);
      repo.write('HANDOFF.md', helperRender(repo.events()));
      repo.commit();
      repo.record(`${branch}-unrendered`);
    }
    repo.git('merge', 'theirs');
    assert.equal(repo.events('HEAD').length, 5);
    repo.assertSettled();
  },

  'where git calls no driver, the working copy is regenerated at the end'(sandbox) {
    for (const command of ['merge feature', 'rebase main feature', 'cherry-pick main..feature']) {
      const repo = sandbox.installed(command);
      repo.switch('--create', 'feature');
      for (const id of ['f1', 'f2']) repo.withoutHooks.record(id);
      repo.write('code.txt', 'last');
      repo.commit();
      repo.switch('main');
      repo.record('m1');
      repo.write('app.txt', 'dirty\n');
      repo.git('config', 'rebase.autoStash', 'true');
      const { output } = repo.tryGit(...command.split(' ')).exits(0);
      assert.equal(output.match(/working copy is regenerated/g).length, 1);
      repo.assertFresh();
    }
  },

  'one id with two contents leaves markers in both files'(sandbox) {
    const repo = sandbox.installed();
    for (const branch of ['theirs', 'ours']) {
      repo.switch('--create', branch, 'main');
      repo.record('clash', { summary: branch });
    }
    repo
      .tryGit('merge', 'theirs')
      .fails(/clash\.jsonl:1: the two sides disagree about event clash/);
    assert.match(
      repo.read(batchOf('clash')),
      /^<{7} ours\n.*"ours".*\n={7}\n.*"theirs".*\n>{7} theirs\n$/,
    );
    assert.match(repo.read('HANDOFF.md'), /^<{7} /m);
  },

  'a driver that cannot tell the sides leaves markers'(sandbox) {
    const repo = sandbox.diverged();
    repo.add('blocker', 'local', '--render');
    repo.tryGit('checkout', '--merge', 'feature');
    const text = repo.read('HANDOFF.md');
    // Newer git stashes the change, and then the driver can be right.
    if (!/^<{7} /m.test(text)) repo.assertFresh();
    assert.match(text, /about f3/);
    assert.match(text, /local/);
  },

  'a hand-written HANDOFF.md is merged as text'(sandbox) {
    const repo = sandbox.installed();
    repo.write('HANDOFF.md', 'a\n\nb\n\nc\n');
    repo.commit();
    for (const [branch, from] of [
      ['theirs', 'a'],
      ['ours', 'c'],
    ]) {
      repo.switch('--create', branch, 'main');
      repo.replace('HANDOFF.md', from, branch);
      repo.commit();
    }
    repo.git('merge', 'theirs');
    assert.equal(repo.read('HANDOFF.md'), 'theirs\n\nb\n\nours\n');
  },

  'a picked resolver without its target concludes, and blocks nothing later'(sandbox) {
    const repo = sandbox.diverged();
    repo.switch('feature');
    repo.record('fix', { type: 'validation', resolves: ['f1'] });
    repo.switch('main');
    const pick = repo.tryGit('cherry-pick', '--no-commit', 'feature').exits(0);
    const output = pick.output + repo.commit().output;
    assert.equal(output.match(/warning: unknown reference f1/g)?.length, 1);
    repo.record('later');
    repo.assertSettled();
  },
});
