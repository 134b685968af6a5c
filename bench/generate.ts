import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';

const WORDS =
  'billing invoice tenant webhook sandbox rollout metrics session gateway locale backfill fixture timeout payload cursor quota'.split(
    ' ',
  );
const TYPES = [
  'change',
  'change',
  'change',
  'validation',
  'validation',
  'decision',
  'todo',
  'plan',
  'blocker',
  'question',
  'status',
];
const [FIRST_DAY, DAYS] = [Date.UTC(2023, 6), 1000];

/** How each shape departs from a busy team's journal, in which a few branches are alive at a time and most work gets closed. */
export const SHAPES = {
  team: {},
  'one large file': { oneFile: true },
  'many open items': { closes: false },
  'thousands of branches': { branchLength: 3, closes: false, types: ['change', 'status'] },
};

/** Writes `count` events into the checkout, the same ones for the same seed. */
export function generateJournal(
  repo,
  count,
  seed,
  { oneFile = false, closes = true, branchLength = 24, types = TYPES } = {},
) {
  const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 65_521 });
  let throws = 0;
  const roll = (sides) =>
    (dice[throws % dice.length] + Math.floor(throws++ / dice.length) * 7919) % sides;
  const phrase = (length) => Array.from({ length }, () => WORDS[roll(WORDS.length)]).join(' ');
  const hex = (digits) =>
    Array.from({ length: digits / 4 }, () => roll(65_536).toString(16).padStart(4, '0')).join('');
  const alive = [];

  for (let index = 0; index < count; index++) {
    const slot = roll(4);
    const branch = (alive[slot] ??= {
      name: `${WORDS[roll(WORDS.length)]}/task-${index}`,
      agent: ['codex', 'claude'][roll(2)],
      open: [],
      length: 0,
    });
    const isLast = ++branch.length >= branchLength;
    const type =
      branch.length === 1 && closes
        ? 'session_start'
        : isLast
          ? 'session_end'
          : types[roll(types.length)];
    if (roll(5) === 0 || !branch.commit) branch.commit = hex(40);
    const event = {
      v: 1,
      id: hex(24) + index.toString(16).padStart(8, '0'),
      ts: new Date(FIRST_DAY + (index * DAYS * 86_400_000) / count).toISOString(),
      type,
      summary: phrase(7),
      details: phrase(20),
      agent: { name: branch.agent },
      git: { branch: branch.name, commit: branch.commit, worktree: 'main' },
    };
    if (type === 'change')
      Object.assign(event, {
        files: [`lib/${phrase(1)}/${phrase(1)}.go`],
        next_actions: [phrase(4)],
      });
    if (closes && branch.open.length > 0 && (isLast || type === 'validation'))
      event.resolves = branch.open.splice(0);
    if (closes && isLast && roll(20) > 0) event.context_status = 'closed';
    if (['change', 'todo', 'plan', 'blocker', 'question'].includes(type))
      branch.open.push(type === 'change' ? `${event.id}#next:1` : event.id);
    if (isLast) alive[slot] = undefined;

    const name = [
      `${event.ts.slice(0, 10).replaceAll('-', '')}Z`,
      branch.agent,
      type,
      encodeURIComponent(branch.name),
      branch.commit.slice(0, 12),
    ].join('-');
    const file = repo.path(
      `.handoff/events/${oneFile ? 'all' : `${event.ts.slice(0, 7)}/${name}`}.jsonl`,
    );
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `${JSON.stringify(event)}\n`);
  }
}

/** Adds `count` commits on top of HEAD, in one process. `branchOf` and `filesOf` give each one its branch and its files. */
export function importCommits(repo, branchOf, count, filesOf) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const head = repo.head();
  const commits = Array.from({ length: count }, (_, index) =>
    [
      `commit refs/heads/${branchOf(index)}\ncommitter Bench <bench@example.invalid> ${1_700_000_000 + index} +0000\n${data(`commit ${index}`)}`,
      index === 0 || branchOf(index) !== branchOf(index - 1) ? `from ${head}\n` : '',
      ...Object.entries(filesOf(index)).map(
        ([path, text]) => `M 100644 inline ${path}\n${data(text)}`,
      ),
    ].join(''),
  );
  repo.run('git', ['fast-import', '--quiet'], { input: commits.join('') }).exits(0);
}
