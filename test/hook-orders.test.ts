// Any order of hook tools, installs and fixes, beside a twin repository that gets only the tools.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  checksRunBy,
  HAS_RELEASE,
  HOOK_TOOLS,
  releasedCli,
  TOOL_PROGRAMS,
} from './support/hook-tools.ts';
import { Sandbox } from './support/sandbox.ts';
import { describe, needing, onlyIf } from './support/suite.ts';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = process.env.STRESS === '1' ? 80 : 6;
const OUR_STEPS = {
  install: (repo) => repo.cli('install'),
  fix: (repo) => repo.cli('doctor', '--fix'),
  release: (repo) => repo.run(process.execPath, [releasedCli(), 'install']).exits(0),
};

function commitCode(repo) {
  repo.append('app.txt', 'more\n');
  return repo.tryCommit();
}

/** How often our pre-commit did its work. */
function recordTraced(repo, id) {
  const { output } = repo.with({ HANDOFF_TRACE: '1' }).record(id);
  return output.match(/cli\.cjs hook-pre-commit/g)?.length ?? 0;
}

function assertOrderWorks(sandbox, steps) {
  const { home } = sandbox;
  const repo = sandbox.publish(sandbox.bare());
  const twin = sandbox.bare('twin');
  for (const step of steps) {
    if (step in OUR_STEPS) OUR_STEPS[step](repo);
    else for (const checkout of [repo, twin]) HOOK_TOOLS[step](checkout);
  }
  let twinWorks;
  const expected = checksRunBy(home, () => (twinWorks = commitCode(twin).exitCode === 0));
  // Some tools break each other.
  fc.pre(twinWorks);

  const assertChecks = (when, act) => assert.deepEqual(checksRunBy(home, act), expected, when);
  const lastOfOurs = steps.findLast((step) => step in OUR_STEPS);
  if (lastOfOurs !== 'release') {
    const { problems } = JSON.parse(repo.tryCli('doctor', '--json').stdout);
    const runs = problems.some((problem) => /pre-commit hook did not|husky is not/.test(problem))
      ? 0
      : 1;
    assertChecks('before the fix', () =>
      assert.equal(recordTraced(repo, 'before'), runs, problems.join()),
    );
  }

  repo.cli('doctor', '--fix');
  assertChecks('after the fix', () => assert.equal(recordTraced(repo, 'after'), 1));
  repo.assertFresh('HEAD');
  repo.cli('install');
  assert.match(repo.cli('install'), /up to date/);
  repo.event('stale');
  repo.withoutHooks.commit('stale');
  repo.tryGit('push').fails(/HANDOFF\.md:1: stale/);

  repo.cli('uninstall');
  assertChecks('after uninstall', () =>
    assert.doesNotMatch(commitCode(repo).exits(0).output, /handoff-hooks/),
  );
}

function inNewSandbox(steps) {
  const sandbox = new Sandbox();
  try {
    assertOrderWorks(sandbox, steps);
  } finally {
    sandbox.remove();
  }
}

/** A few tools, so that each is often installed again, around an install of ours. */
const orders = fc
  .shuffledSubarray(Object.keys(HOOK_TOOLS), { minLength: 1, maxLength: 3 })
  .chain((tools) => {
    const tool = fc.constantFrom(...tools);
    const later = fc.oneof(tool, tool, fc.constantFrom('install', 'fix'));
    const first = fc.constantFrom(
      ['install'],
      ['install'],
      HAS_RELEASE ? ['release', 'install'] : ['install'],
    );
    return fc.tuple(fc.array(tool, { maxLength: 3 }), first, fc.array(later, { maxLength: 4 }));
  })
  .map((parts) => parts.flat());

const KNOWN_ORDERS = [
  ['prek', 'install', 'prek'],
  ['husky 8', 'install', 'husky 9'],
  ['a wrapper that compares bytes', 'install', 'a wrapper that compares bytes'],
  ['a wrapper in Node', 'install', 'a wrapper in Node'],
  ['husky 9', 'install', 'simple-git-hooks'],
];
const RELEASED_ORDERS = [
  ['prek', 'release', 'prek'],
  ['pre-commit', 'release'],
  ['lefthook', 'release', 'lefthook'],
  ['husky 9', 'release'],
  ['husky 8', 'release', 'husky 9', 'release'],
  ['release', 'a wrapper that knows its mark', 'release'],
];

const testOf = (steps) => needing(TOOL_PROGRAMS, (sandbox) => assertOrderWorks(sandbox, steps));
const upgradeOf = (steps) =>
  onlyIf(HAS_RELEASE, 'needs the history of this repository', testOf(steps));

describe('orders of hook tools', {
  ...Object.fromEntries(KNOWN_ORDERS.map((steps) => [steps.join(', '), testOf(steps)])),
  ...Object.fromEntries(RELEASED_ORDERS.map((steps) => [steps.join(', '), upgradeOf(steps)])),

  'in any order, their checks run as they would without us, and ours once': needing(
    TOOL_PROGRAMS,
    () =>
      fc.assert(fc.property(orders, inNewSandbox), {
        seed: SEED,
        numRuns: RUNS,
        endOnFailure: true,
        includeErrorInReport: true,
      }),
  ),
});
