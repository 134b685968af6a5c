import { tasksOf } from '../test/support/openspec.js';
import { hasProgram } from '../test/support/suite.js';
import { importCommits } from './generate.js';
import { medians, printTable, script, time, timeCli, timeNode, withJournal, withoutProduct } from './measure.js';

/** 100 changes of nine tasks each: one commit proposes a change, and the next nine tick its tasks. */
function fromGit(repo) {
  const tasks = (ticked) => Array.from({ length: 9 }, (_, index) => `- [${index < ticked ? 'x' : ' '}] 1.${index + 1} step ${index}\n`).join('');
  importCommits(repo, () => 'past', 1000, (index) => ({ [tasksOf(`change-${Math.floor(index / 10)}`)]: tasks(index % 10) }));
  return medians(7, () => ({
    ours: timeCli(repo, 'history', '--from-git', 'main..past'),
    theirs: time(repo, 'git', 'log', '--raw', 'main..past') + timeNode(repo, script('nothing')),
  }));
}

function unrelatedCommit(repo, sandbox) {
  const other = sandbox.bare('lefthook');
  other.write('lefthook.yml', 'pre-commit:\n  commands:\n    nothing:\n      run: "true"\n');
  // Its own binary, without the Node script that the npm package starts it through.
  const binary = other.sh('node -p "require(require(\'fs\').realpathSync(process.argv[1]) + \'/../../get-exe\').getExePath()" "$(command -v lefthook)"').trim();
  other.run(binary, ['install']).exits(0);
  const commit = (side) => {
    side.append('app.txt', 'more\n');
    side.git('add', '--all');
    return time(side, 'git', 'commit', '-qm', 'timed');
  };
  const added = (side) => commit(side) - commit(withoutProduct(side));
  return medians(21, () => ({ ours: added(repo), theirs: added(other.with({ LEFTHOOK_BIN: binary })) }));
}

export function comparisons() {
  const rows = withJournal(100, 'team', (repo, sandbox) => ({
    '`history --from-git` over 1,000 commits, against `git log --raw` plus N': fromGit(repo),
    ...(hasProgram('lefthook') && { 'Added to an unrelated commit, against lefthook running `true`': unrelatedCommit(repo, sandbox) }),
  }));
  const cells = (format) => Object.fromEntries(Object.entries(rows).map(([name, figures]) => [name, format(figures)]));
  printTable('Side by side', {
    'handoff-hooks': cells(({ ours }) => `${ours.toFixed(0)} ms`), 'The other': cells(({ theirs }) => `${theirs.toFixed(0)} ms`), Ratio: cells(({ ours, theirs }) => (ours / theirs).toFixed(2)),
  });
}
