import { tasksOf } from '../test/support/openspec.ts';
import { hasProgram } from '../test/support/suite.ts';
import { importCommits } from './generate.ts';
import {
  medians,
  printTable,
  script,
  time,
  timeCli,
  timeNode,
  withJournal,
  withoutProduct,
} from './measure.ts';

/** 100 changes of nine tasks each: one commit proposes a change, and the next nine tick its tasks. `withCode` has each edit three of 300 source files too. */
function fromGit(repo, withCode) {
  const branch = withCode ? 'with-code' : 'tasks-only';
  const tasks = (change, ticked) =>
    Array.from(
      { length: 9 },
      (_, index) => `- [${index < ticked ? 'x' : ' '}] 1.${index + 1} step ${index} of ${change}\n`,
    ).join('');
  importCommits(
    repo,
    () => branch,
    1000,
    (index) => {
      const change = `change-${Math.floor(index / 10)}`;
      const sources = withCode
        ? [1, 2, 3].map((step) => [
            `src/part${(index * step) % 15}/file${(index + step) % 20}.go`,
            `version ${index}`,
          ])
        : [];
      return { [tasksOf(change)]: tasks(change, index % 10), ...Object.fromEntries(sources) };
    },
  );
  return medians(9, () => ({
    ours: timeCli(repo, 'history', '--from-git', `main..${branch}`),
    theirs:
      time(repo, 'git', 'log', '--raw', `main..${branch}`) + timeNode(repo, script('nothing')),
  }));
}

function unrelatedCommit(repo, sandbox) {
  const other = sandbox.bare('lefthook');
  other.write('lefthook.yml', 'pre-commit:\n  commands:\n    nothing:\n      run: "true"\n');
  // Its own binary, without the Node script that the npm package starts it through.
  const binary = other
    .sh(
      'node -p "require(require(\'fs\').realpathSync(process.argv[1]) + \'/../../get-exe\').getExePath()" "$(command -v lefthook)"',
    )
    .trim();
  other.run(binary, ['install']).exits(0);
  const commit = (side) => {
    side.append('app.txt', 'more\n');
    side.git('add', '--all');
    return time(side, 'git', 'commit', '-qm', 'timed');
  };
  const added = (side) => commit(side) - commit(withoutProduct(side));
  return medians(21, () => ({
    ours: added(repo),
    theirs: added(other.with({ LEFTHOOK_BIN: binary })),
  }));
}

export function comparisons() {
  const rows = withJournal(100, 'team', (repo, sandbox) => ({
    '`history --from-git` over 1,000 commits of code and tasks, against `git log --raw` plus N':
      fromGit(repo, true),
    'The same over commits of tasks alone': fromGit(repo, false),
    ...(hasProgram('lefthook') && {
      'Added to an unrelated commit, against lefthook running `true`': unrelatedCommit(
        repo,
        sandbox,
      ),
    }),
  }));
  const cells = (format) =>
    Object.fromEntries(Object.entries(rows).map(([name, figures]) => [name, format(figures)]));
  printTable('Side by side', {
    'handoff-hooks': cells(({ ours }) => `${ours.toFixed(0)} ms`),
    'The other': cells(({ theirs }) => `${theirs.toFixed(0)} ms`),
    Ratio: cells(({ ours, theirs }) => (ours / theirs).toFixed(2)),
  });
}
