import { batchOf, HISTORY } from '../test/support/checkout.ts';
import { eventLine } from '../test/support/events.ts';
import { importCommits } from './generate.ts';
import {
  mapValues,
  medians,
  printTable,
  time,
  timeCli,
  withJournal,
  withoutProduct,
} from './measure.ts';

/** History lines and git branches grow along with the events. */
function figuresAt(events) {
  return withJournal(events, 'team', (repo) => {
    repo.write(
      HISTORY,
      Array.from(
        { length: events / 10 },
        (_, index) => `2026-03-01 10:00  spec-verify            FAILED (check ${index})\n`,
      ).join(''),
    );
    repo.record('latest');
    importCommits(
      repo,
      (index) => `open/${index}`,
      events / 50,
      (index) => ({ [batchOf(`open${index}`)]: eventLine(`open${index}`) }),
    );
    const commands = [
      'status --json',
      'status --all',
      'tail',
      'diff HEAD~1 HEAD',
      'history',
      'sync',
    ];
    const figures = medians(1, () =>
      Object.fromEntries(
        commands.map((command) => [`\`${command}\``, timeCli(repo, ...command.split(' '))]),
      ),
    );

    repo.switch('--create', 'topic', 'HEAD~1');
    for (let index = 0; index < 50; index++) repo.record(`topic${index}`);
    figures['A rebase of 50 commits, whole'] = time(repo, 'git', 'rebase', '-q', 'main');
    importCommits(
      repo,
      () => 'long',
      1000,
      (index) => ({ [batchOf(`long${index}`)]: eventLine(`long${index}`) }),
    );
    repo.switch('long');
    repo.cli('sync', '--commit');
    const push = (side) => time(side, 'git', 'push', '-q', '--dry-run', 'origin', 'long');
    figures['Added to a push of 1,000 commits'] = push(repo) - push(withoutProduct(repo));
    figures['`archive`'] = timeCli(repo, 'archive', '--before', '2026-01');
    return figures;
  });
}

export function growth() {
  const [small, large] = [figuresAt(10_000), figuresAt(100_000)];
  const inMs = (figures) => mapValues(figures, (ms) => `${ms.toFixed(0)} ms`);
  printTable('Growth with ten times the input', {
    '10,000 events': inMs(small),
    '100,000 events': inMs(large),
    Growth: mapValues(large, (ms, name) => `${(ms / small[name]).toFixed(1)}x`),
  });
}
