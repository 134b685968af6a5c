import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { CLI } from '../test/support/checkout.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { generateJournal, SHAPES } from './generate.ts';

export const SEED = Number(process.env.SEED ?? 1);
export const script = (name) => fileURLToPath(new URL(`scripts/${name}.cjs`, import.meta.url));

/** The milliseconds that a program takes. It is started bare, since execa's own cost would flatter every ratio. */
function timeWithInput(repo, program, args, input) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd: repo.folder,
    env: repo.env,
    input,
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited ${status}: ${stderr}`);
  return performance.now() - start;
}

export const time = (repo, program, ...args) => timeWithInput(repo, program, args);
export const timeShell = (repo, command, input) =>
  timeWithInput(repo, 'sh', ['-c', command], input);
export const timeNode = (repo, ...args) => time(repo, process.execPath, ...args);
export const timeCli = (repo, ...args) => timeNode(repo, CLI, ...args);

export function baselines(repo) {
  return { N: timeNode(repo, script('nothing')), F: timeNode(repo, script('read-all')) };
}

/** The same checkout as it would be without the product. */
export function withoutProduct(repo) {
  const settings = [
    ['core.hooksPath', '/dev/null'],
    ['merge.handoff.driver', 'true'],
  ];
  const env = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return repo.with({
    HANDOFF_HOOKS: '0',
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(env),
  });
}

/** Runs `round` once to warm up and `count` times more, and returns the median of each of its figures. */
export function medians(count, round) {
  const rounds = Array.from({ length: count + 1 }, (_, index) => round(index)).slice(1);
  return Object.fromEntries(
    Object.keys(rounds[0]).map((name) => [
      name,
      rounds.map((figures) => figures[name]).sort((a, b) => a - b)[count >> 1],
    ]),
  );
}

/** Calls `use` with an installed, packed and published repository that has such a journal. */
export function withJournal(events, shape, use) {
  const sandbox = new Sandbox();
  try {
    const repo = sandbox.installed();
    generateJournal(repo, events, SEED, SHAPES[shape]);
    repo.commit();
    repo.git('repack', '-adq');
    return use(sandbox.publish(repo.withoutHooks).with({ HANDOFF_HOOKS: '1' }), sandbox);
  } finally {
    sandbox.remove();
  }
}

/** `columns` maps each heading to its cells by row name. */
export function printTable(title, columns) {
  const names = Object.keys(Object.values(columns)[0]);
  const rows = [
    ['', ...Object.keys(columns)],
    ['---', ...Object.keys(columns).map(() => '---')],
    ...names.map((name) => [name, ...Object.values(columns).map((cells) => cells[name])]),
  ];
  console.log(`\n### ${title}\n\n${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}`);
}

/** The medians of `round` as cells, each also in units of N for a small journal and of F for a large one. */
export function cellsOf(events, round) {
  const figures = medians(events > 10_000 ? 3 : 9, round);
  const unit = events < 1000 ? 'N' : 'F';
  return mapValues(figures, (ms, name) => {
    const isBaseline = name === 'N' || name === 'F';
    return `${ms.toFixed(0)} ms${isBaseline ? '' : ` (${(ms / figures[unit]).toFixed(2)} ${unit})`}`;
  });
}

/** Prints a table with a column for each size of journal. */
export function atEachSize(title, columnAt) {
  const columns = [100, 10_000, 100_000].map((events) => [
    `${events.toLocaleString('en')} events`,
    columnAt(events),
  ]);
  printTable(title, Object.fromEntries(columns));
}

export function mapValues(object, map) {
  return Object.fromEntries(
    Object.entries(object).map(([name, value]) => [name, map(value, name)]),
  );
}
