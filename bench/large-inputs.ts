// Inputs other than events, each at a large size and at a tenth of it.
import { CLI, HISTORY } from '../test/support/checkout.ts';
import { tasksOf } from '../test/support/openspec.ts';
import { importCommits } from './generate.ts';
import {
  mapValues,
  printTable,
  script,
  time,
  timeCli,
  timeNode,
  withJournal,
  withoutProduct,
} from './measure.ts';

const listOf = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const historyLine = (index) => `2026-03-01 10:00  spec-verify            FAILED (check ${index})\n`;
const inMs = (ms) => `${ms.toFixed(0)} ms`;

function mergeOfTicks(repo, ticks) {
  const tasks = (mark) =>
    listOf(ticks, (index) => `- [${mark}] 1.${index} step ${index}\n`).join('');
  repo.write(HISTORY, listOf(100_000, historyLine).join(''));
  repo.write(tasksOf('change'), tasks(' '));
  repo.commit();
  repo.switch('--create', 'ticks');
  repo.write(tasksOf('change'), tasks('x'));
  repo.withoutHooks.commit();
  repo.switch('main');
  repo.record('diverged');
  return inMs(time(repo, 'git', 'merge', '-q', 'ticks'));
}

function checkOfLongHistory(repo, commits, { home }) {
  repo.write(HISTORY, listOf(100_000, historyLine).join(''));
  repo.commit();
  repo.switch('--create', 'long');
  for (let index = 0; index < commits; index++) {
    repo.append(HISTORY, historyLine(index));
    repo.withoutHooks.commit();
  }
  const taken = timeNode(repo, '--require', script('peak-memory'), CLI, 'check', 'main..long');
  return `${inMs(taken)}, ${(home.read('peak') / 1024).toFixed(0)} MB`;
}

function resolvingActions(repo, count) {
  repo.event('plan', { type: 'plan', next_actions: listOf(count, (index) => `Step ${index}`) });
  const refs = listOf(count, (index) => ['--resolve', `plan#next:${index + 1}`]).flat();
  return inMs(
    timeCli(repo, 'add', '--type', 'status', '--summary', 'Done', '--agent', 'bench', ...refs),
  );
}

function pushOfBranches(repo, count) {
  importCommits(
    repo,
    (index) => `code${index}`,
    count,
    (index) => ({ 'app.txt': `${index}\n` }),
  );
  const push = (side) => time(side, 'git', 'push', '-q', '--dry-run', '--all');
  return inMs(push(repo) - push(withoutProduct(repo)));
}

const CASES = {
  'A merge of 100 ticks into 100,000 history lines, whole': [mergeOfTicks, 100],
  '`check` of 100 commits to that history': [checkOfLongHistory, 100],
  'Resolving 10,000 next actions': [resolvingActions, 10_000],
  'Added to a push of 500 branches of code': [pushOfBranches, 500],
};

export function large() {
  const column = (share) =>
    mapValues(CASES, ([measure, size]) =>
      withJournal(100, 'team', (repo, sandbox) => measure(repo, size * share, sandbox)),
    );
  printTable('Large inputs other than events', { 'A tenth': column(0.1), 'As named': column(1) });
}
