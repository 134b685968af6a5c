// The reading commands, in a repository with 20 unmerged branches and 3 sibling worktrees.
import { batchOf } from '../test/support/checkout.ts';
import { eventLine } from '../test/support/events.ts';
import { importCommits } from './generate.ts';
import {
  atEachSize,
  baselines,
  cellsOf,
  script,
  timeCli,
  timeShell,
  withJournal,
} from './measure.ts';

const COMMANDS = [
  'status --all',
  'status --json',
  'tail --limit 100',
  'diff HEAD~1 HEAD',
  'show first',
  'search webhook quota',
  'search --file lib/billing',
  'brief',
  'report --out ../report.html',
];

function addBranchesAndWorktrees(repo) {
  importCommits(
    repo,
    (index) => `side${index}`,
    20,
    (index) => ({ [batchOf(`side${index}`)]: eventLine(`side${index}`) }),
  );
  for (const index of [0, 1, 2]) {
    repo.git('worktree', 'add', '-q', `../side${index}`, `side${index}`);
    repo.in(`../side${index}`).event(`uncommitted${index}`);
  }
}

function round(repo) {
  const figures = baselines(repo);
  for (const command of COMMANDS)
    figures[`\`${command.replace(/ (first|--out.*)$/, '')}\``] = timeCli(
      repo,
      ...command.split(' '),
    );
  figures['`claim`'] = timeCli(repo, 'claim', 'first', '--agent', 'bench');
  repo.git('clean', '-qfd', '.handoff');

  const { hooks } = JSON.parse(repo.read('.claude/settings.json'));
  const hook = (event) =>
    timeShell(repo, hooks[event][0].hooks[0].command, '{"session_id":"bench"}');
  figures["An agent's start"] = hook('SessionStart');
  figures["An agent's stop"] = hook('Stop');
  const longLived = repo.run(process.execPath, [script('long-lived')]).exits(0);
  return { ...figures, ...JSON.parse(longLived.stdout) };
}

export function reading() {
  atEachSize('Reading', (events) =>
    withJournal(events, 'team', (repo) => {
      repo.cli('install', '--for', 'claude');
      repo.record('newest', { path: '.handoff/events/2026-04/newest.jsonl' });
      addBranchesAndWorktrees(repo);
      return cellsOf(events, () => round(repo));
    }),
  );
}
