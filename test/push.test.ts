import assert from 'node:assert/strict';
import { batchOf, HISTORY } from './support/checkout.ts';
import { TOKEN } from './support/events.ts';
import { describe } from './support/suite.ts';

const push = (repo, ...args) => repo.tryGit('push', '--quiet', ...args);

describe('pushing', {
  'the pushed commits are judged, never the working tree'(sandbox) {
    const repo = sandbox.publish();
    repo.switch('--create', 'stale');
    repo.withoutHooks.record('unrendered');
    repo.switch('main');
    repo.record('good');
    repo.git('tag', '--annotate', '--message', 'v1', 'v1');
    repo.git('tag', 'blob', repo.head('HEAD:app.txt'));
    repo.write(batchOf('wip'), '{half');
    push(repo, 'origin', 'main', 'stale').fails(
      /HANDOFF\.md:1: stale.*sync --commit/,
      /push of stale refused/,
    );
    push(repo, 'origin', 'main', 'main:copy', 'v1', 'blob').exits(
      0,
      /uncommitted events stay behind: .*wip\.jsonl/,
    );
    push(repo, 'origin', ':copy').exits(0);
  },

  'a push to a URL, and over a remote tip that was never fetched'(sandbox) {
    const [repo, other] = [sandbox.publish(), sandbox.clone('other')];
    other.record('unseen');
    push(other, 'origin', 'HEAD:topic').exits(0);
    repo.record('ours');
    push(repo, '--force', 'origin', 'HEAD:topic').exits(0);
    push(repo, repo.path('../origin.git'), 'main').exits(0);
  },

  'inherited faults and staleness only warn'(sandbox) {
    const [repo, other] = [sandbox.publish(), sandbox.clone('other', { install: false })];
    other.record('unrendered');
    push(other).exits(0);
    repo.withoutHooks.git('pull', '--quiet');
    repo.write('app.txt', 'two\n');
    repo.commit();
    push(repo).exits(0, /HANDOFF\.md:1: warning: stale/);
    other.git('pull', '--quiet');
    other.write(batchOf('bad'), '{oops}\n');
    other.commit();
    push(other).exits(0);
    repo.git('pull', '--quiet');
    repo.record('ours');
    push(repo).exits(0, /bad\.jsonl:1: warning/);
    repo.write(batchOf('worse'), '[]\n');
    repo.withoutHooks.commit();
    push(repo).fails(/worse\.jsonl:1: the event must be object/);
  },

  'published events and lines are append-only, unless a message says why'(sandbox) {
    const repo = sandbox.installed();
    repo.cli('log', 'spec-verify', 'FAILED (private name)');
    repo.commit();
    sandbox.publish(repo);
    repo.replace(batchOf('first'), 'about', 'against');
    repo.write(HISTORY, '');
    repo.commit();
    const { output } = push(repo).fails(
      /first\.jsonl:1: published event first was edited/,
      /HISTORY\.md:1: published history line .* spec-verify/,
    );
    assert.doesNotMatch(output, /private name/);
    repo.commit('tidy\n\nHandoff-Rewrite: it named a customer\n\nmore text', '--amend');
    push(repo).exits(0);
  },

  'moving, reformatting, reverting, mending a fault and editing unpublished events all push'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.record('reverted');
    repo.event('broken', { ts: 'yesterday' });
    repo.withoutHooks.commit();
    sandbox.publish(repo.withoutHooks);
    repo.remove(batchOf('broken'));
    repo.commit();
    repo.git('revert', '--no-edit', 'HEAD~2');
    repo.write(
      '.handoff/events/moved.jsonl',
      repo.read(batchOf('first')).replaceAll(',"', ', "').replace('\n', '\r\n'),
    );
    repo.remove(batchOf('first'));
    repo.record('typo');
    repo.replace(batchOf('typo'), 'about', 'mended');
    repo.commit();
    assert.equal(push(repo).exits(0).output, '');
  },

  'a merge that drops the other side, and a forced push that drops an event, are refused'(sandbox) {
    const repo = sandbox.publish(sandbox.diverged());
    push(repo, 'origin', 'feature').exits(0);
    repo.git('merge', '--quiet', '--strategy', 'ours', 'feature');
    push(repo).fails(/published event f1/);
    repo.git('rebase', '--quiet', 'origin/main', 'feature');
    push(repo, '--force', 'origin', 'feature').exits(0);
    repo.git('rebase', '--quiet', '--onto', 'HEAD~2', 'HEAD~1');
    push(repo, '--force', 'origin', 'feature').fails(/published event f2/);
  },

  'a forced rewind is a rewrite, unless another branch keeps the events'(sandbox) {
    const repo = sandbox.installed();
    repo.record('dropped');
    sandbox.publish(repo);
    repo.git('reset', '--quiet', '--hard', 'HEAD~1');
    push(repo, '--force').fails(/published event dropped.*--allow-empty/);
    push(repo, 'origin', 'origin/main:refs/heads/kept').exits(0);
    push(repo, '--force').exits(0);
  },

  "someone else's published rewrite is not held against a branch that merges or rebases onto it"(
    sandbox,
  ) {
    const repo = sandbox.publish();
    repo.switch('--create', 'feature');
    repo.record('f1');
    push(repo, 'origin', 'feature', 'feature:copy').exits(0);
    repo.switch('main');
    repo.remove(batchOf('first'));
    repo.commit('remove\n\nHandoff-Rewrite: a leak');
    push(repo).exits(0);
    repo.switch('feature');
    repo.git('merge', '--quiet', 'main');
    push(repo, 'origin', 'feature').exits(0);
    repo.switch('copy');
    repo.git('rebase', '--quiet', 'main');
    push(repo, '--force', 'origin', 'copy').exits(0);
  },

  'a secret in any pushed commit blocks, even one undone or made in a merge; a published one does not'(
    sandbox,
  ) {
    const repo = sandbox.publish(sandbox.diverged());
    repo.git('merge', '--quiet', '--no-commit', 'feature');
    repo.event('leak', { details: TOKEN });
    repo.withoutHooks.commit();
    repo.remove(batchOf('leak'));
    repo.commit();
    assert.ok(
      !push(repo)
        .fails(/leak\.jsonl:1: commit \w{12}.*possible secret/)
        .output.includes(TOKEN),
    );
    repo.git('reset', '--quiet', '--hard', 'HEAD~1');
    push(repo.withoutHooks).exits(0);
    repo.git('mv', batchOf('leak'), batchOf('moved'));
    repo.record('next', { path: batchOf('moved') });
    push(repo).exits(0);
  },

  'a secret that only a stale render holds blocks too; one that comes in is masked in the report'(
    sandbox,
  ) {
    const [repo, other] = [sandbox.publish(), sandbox.clone('other', { install: false })];
    other.record('theirs', { summary: TOKEN });
    push(other).exits(0);
    repo.tryGit('pull').exits(0, /opened blocker: \*{4}/);
    repo.cli('sync', '--commit');
    push(repo).exits(0);
    repo.event('loose', { summary: TOKEN.replace('a1', 'z9') });
    repo.cli('render');
    repo.withoutHooks.git('commit', '-am', 'x');
    repo.remove(batchOf('loose'));
    repo.cli('sync', '--commit');
    push(repo).fails(/HANDOFF\.md:\d+: commit \w+.*possible secret/);
  },

  'check applies the same rules with no install, and annotates in GitHub Actions'(sandbox) {
    sandbox.publish();
    const ci = sandbox.clone('ci', { install: false });
    ci.cli('check');
    ci.switch('--create', 'topic');
    ci.record('odd', { path: batchOf('a,b'), resolves: ['50%\n::error::forged'] });
    ci.tryCli('check').exits(1, /HANDOFF\.md:1: stale.*npx handoff-hooks sync --commit/);
    const { stdout } = ci
      .with({ GITHUB_ACTIONS: 'true' })
      .tryCli('check', 'origin/main..HEAD')
      .exits(1);
    assert.deepEqual(stdout.match(/^::\S+ \S+?::/gm), [
      '::warning file=.handoff/events/2026-03/a%2Cb.jsonl,line=1::',
      '::error file=HANDOFF.md,line=1::',
    ]);
    assert.match(stdout, /50%25 /);
    push(ci, 'origin', 'HEAD:main').exits(0);
    ci.tryCli('check').exits(1, /stale/);
    ci.tryCli('check', 'nope..HEAD').exits(2, /unknown revision "nope"/);
  },
});
