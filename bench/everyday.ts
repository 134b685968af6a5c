import { CLI } from '../test/support/checkout.ts';
import { SHAPES } from './generate.ts';
import {
  atEachSize,
  baselines,
  cellsOf,
  mapValues,
  medians,
  printTable,
  script,
  time,
  timeCli,
  timeNode,
  withJournal,
  withoutProduct,
} from './measure.ts';

function round(repo, index) {
  const plain = withoutProduct(repo);
  const commitAfter = (change) => (side) => {
    change();
    repo.git('add', '--all');
    return time(side, 'git', 'commit', '-qm', 'timed');
  };
  const added = (measure) => -measure(plain) + measure(repo);
  const journalCommit = commitAfter(() => repo.add('change', 'timed'));
  const figures = baselines(repo);
  figures['`add`'] = timeCli(
    repo,
    'add',
    '--type',
    'change',
    '--summary',
    `round ${index}`,
    '--agent',
    'bench',
  );
  for (const command of ['validate', 'render', 'status'])
    figures[`\`${command}\``] = timeCli(repo, command);
  figures['`add` of a URL'] = timeCli(
    repo,
    'add',
    '--type',
    'change',
    '--summary',
    'see https://example.invalid/1',
    '--agent',
    'bench',
  );
  figures['Library: read all, render'] = timeNode(repo, script('library'));
  figures['Added to a journal commit'] = added(journalCommit);
  figures['Added to an unrelated commit'] = added(
    commitAfter(() => repo.append('app.txt', 'more\n')),
  );
  for (const target of [['--create', `side${index}`], ['main']]) {
    repo.switch(...target);
    journalCommit(repo);
  }
  figures['Added to a merge'] = added((side) => {
    const taken = time(side, 'git', 'merge', '-q', `side${index}`);
    if (side === plain) plain.git('reset', '--hard', 'HEAD~1');
    return taken;
  });
  figures['Added to a push'] = added((side) => time(side, 'git', 'push', '-q', '--dry-run'));
  plain.git('push', '-q');
  return figures;
}

function column(events, shape) {
  return withJournal(events, shape, (repo) => cellsOf(events, (index) => round(repo, index)));
}

export function everyday() {
  atEachSize('Everyday work', (events) => column(events, 'team'));
}

export function shapes() {
  printTable(
    'Other shapes, at 100,000 events',
    Object.fromEntries(
      Object.keys(SHAPES)
        .slice(1)
        .map((shape) => [shape, column(100_000, shape)]),
    ),
  );
}

export function cold() {
  const columnAt = (events) =>
    withJournal(events, 'team', (repo, { home }) => {
      const commands = { '`validate`': ['validate'], '`render`': ['render'], '`check`': ['check'] };
      const peaks = {};
      const figures = medians(3, () => ({
        F: timeNode(repo, script('read-all')),
        ...mapValues(commands, (args, name) => {
          repo.remove('.git/handoff-hooks-cache');
          const taken = timeNode(repo, '--require', script('peak-memory'), CLI, ...args);
          peaks[name] = Math.max(peaks[name] ?? 0, home.read('peak') / 1024);
          return taken;
        }),
      }));
      return mapValues(
        commands,
        (_, name) => `${(figures[name] / figures.F).toFixed(1)} F, ${peaks[name].toFixed(0)} MB`,
      );
    });
  printTable('With no cache', {
    '10,000 events': columnAt(10_000),
    '100,000 events': columnAt(100_000),
  });
}
