import assert from 'node:assert/strict';
import fc from 'fast-check';
import { eventStates } from '../src/journal/state.ts';
import { summariesOf } from './support/checkout.ts';
import { journals, linesOf, runs } from './support/events.ts';
import { entriesOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

const { archive, search } = await import('../dist/index.cjs');
const LONG_AGO = '2020-01-01T00:00:00Z';

const WORDS = ['Retry', 'retrying', 'CAFÉ', 'cafe\u0301', '日本語', 'a.ts', '(x|y)', 'main', '"\\'];
const word = fc.constantFrom(...WORDS);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const sentence = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join('\n\t'));
const texts = fc.record({ summary: sentence, details: maybe(sentence) });
const query = fc.record({
  words: fc.array(fc.oneof(word, fc.constantFrom('ship', 'e1', '本')), { maxLength: 2 }),
  type: maybe(fc.constantFrom('validation', 'todo', 'session_start')),
  files: maybe(fc.constant(['b.ts'])),
  since: maybe(fc.constant('2026-02-01')),
  open: fc.boolean(),
  limit: fc.constantFrom(0, 3, 500),
});

/** What `search` should give, from a look at every event. */
function plainScan(events, { words, type, files, since, open, limit }) {
  const entries = entriesOf(events);
  const stateOf = eventStates(entries);
  const plain = (text) => text.normalize('NFC').toLowerCase();
  const hits = [];
  for (const [index, event] of events.entries()) {
    const text = plain([event.summary, event.details, ...(event.next_actions ?? [])].join('\n'));
    const state = stateOf(entries[index]);
    if (!words.every((each) => text.includes(plain(each)))) continue;
    if ((type && event.type !== type) || (files && !event.files?.includes(files[0]))) continue;
    if ((since && event.ts < since) || (open && state !== 'open')) continue;
    hits.push({
      found: `${event.id} ${state}`,
      rank: `${state === 'open'} ${event.ts} ${event.id}`,
    });
  }
  hits.sort((a, b) => (a.rank < b.rank ? 1 : -1));
  return { found: hits.slice(0, limit).map(({ found }) => found), total: hits.length };
}

async function assertEqualsScan(folder, events, queries) {
  for (const options of queries) {
    const { items, total } = await search(folder, options);
    const found = items.map(({ ref, state }) => `${ref} ${state}`);
    assert.deepEqual({ found, total }, plainScan(events, options));
  }
}

describe('search', {
  async 'equals a plain scan: with no cache, a cold one and a warm one, and after archiving'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    const outsideGit = sandbox.home.in('plain');
    const manyTexts = fc.array(texts, { minLength: 100, maxLength: 100 });
    const queries = fc.array(query, { minLength: 5, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(journals(100), manyTexts, queries, async (bare, words, options) => {
        const events = bare.map((event, index) => ({ ...event, ...words[index] }));
        sandbox.home.sh('rm -rf plain repo/.handoff/events repo/.handoff/archive');
        for (const event of events)
          for (const place of [repo, outsideGit])
            place.append(`.handoff/events/${event.ts.slice(0, 7)}/all.jsonl`, linesOf([event]));
        await assertEqualsScan(outsideGit.folder, events, options);
        await assertEqualsScan(repo.folder, events, [...options, ...options]);
        await archive(repo.folder, { before: '2026-04' });
        await assertEqualsScan(repo.folder, events, options);
      }),
      { ...runs(15), endOnFailure: true },
    );
  },

  'a word is found in any case, normal form and script, and is no pattern'(sandbox) {
    const repo = sandbox.installed();
    repo.event('words', { details: 'Straße ΟΔΟΣ İstanbul cafe\u0301 ｆｕｌｌ --force' });
    for (const typed of ['STRASSE', 'οδος', 'istanbul', 'CAFÉ', 'full'])
      assert.equal(repo.json('search', typed).length, 1, typed);
    assert.match(repo.cli('search', '--', '--force'), /about words[^]*--force/);
    assert.match(repo.cli('search', 'Str.*'), /^nothing matches/);
  },

  '--file matches the path, a folder above it and anything below it'(sandbox) {
    const repo = sandbox.installed();
    const files = { file: 'src/core/a.ts', folder: './src/core/', other: 'src/core-utils.ts' };
    for (const [id, file] of Object.entries(files)) repo.event(id, { files: [file] });
    repo.write('src/core/a.ts', '');
    const found = (from, path) => from.json('search', '--file', path).map(({ ref }) => ref);
    assert.deepEqual(found(repo, 'src/core/a.ts'), ['folder', 'file']);
    assert.deepEqual(found(repo, 'src/core/b.ts'), ['folder']);
    assert.deepEqual(found(repo.in('src'), 'core'), ['folder', 'file']);
    assert.deepEqual(found(repo, repo.path('src/core-utils.ts')), ['other']);
    assert.deepEqual(found(repo, '.'), ['other', 'folder', 'file']);
  },

  'it lists 20, counts the rest, and shows the part of the details that matches'(sandbox) {
    const repo = sandbox.installed();
    const details = `${'filler '.repeat(100)}the needle is here`;
    for (let index = 0; index < 23; index++) repo.event(`e${index}`, { details });
    const { stdout } = repo.tryCli('search', 'needle').exits(0, /3 more events.*--limit 23/);
    assert.equal(stdout.match(/the needle is here/g).length, 20);
  },

  'labels filter, and --all adds other branches'(sandbox) {
    const repo = sandbox.diverged();
    repo.event('labelled', { tags: ['DB'], scope: ['api'], agent: { name: 'gemini' } });
    for (const filter of ['--tag=db', '--scope=api', '--agent=Gemini'])
      assert.deepEqual(summariesOf(repo.json('search', filter)), ['about labelled']);
    assert.deepEqual(repo.json('search', 'f2'), []);
    assert.deepEqual(summariesOf(repo.json('search', 'f2', '--all')), ['about f2']);
  },
});

describe('show', {
  'gives the reasons, what the event closed and what closed it'(sandbox) {
    const repo = sandbox.installed();
    const decision = { type: 'decision', details: 'No server:\n  one file', resolves: ['first'] };
    repo.event('sqlite', { ...decision, next_actions: ['migrate'], ticket: 7 });
    repo.event('jsonl', { path: '.handoff/events/2026-04/a.jsonl', supersedes: ['sqlite'] });
    const { state, closedBy, path } = repo.json('show', 'sqlite');
    assert.deepEqual(
      [state, closedBy, path],
      ['closed', ['jsonl'], '.handoff/events/2026-03/sqlite.jsonl'],
    );
    repo
      .tryCli('show', 'sqlite')
      .exits(0, /No server:\n {4}one file/, /ticket +7/, /Closes\n.*first/, /Closed by\n.*jsonl/);
  },

  'finds hidden and archived events, and names a target that is archived or missing'(sandbox) {
    const repo = sandbox.installed();
    repo.event('ancient', { type: 'change', ts: LONG_AGO });
    repo.event('left', { git: { branch: 'x' } });
    repo.record('shut', { type: 'status', git: { branch: 'x' }, context_status: 'closed' });
    repo.cli('archive', '--before', '2021-01');
    repo.event('picked', { resolves: ['ancient', 'elsewhere'] });
    assert.equal(repo.json('show', 'left').state, 'hidden');
    assert.match(repo.json('show', 'anci').path, /^\.handoff\/archive\//);
    assert.match(repo.cli('show', 'picked'), /Closes\n.*about ancient.*\n {2}elsewhere, which/);
  },

  'a prefix needs four characters and one match, on any branch, and an exact id wins'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.record('task-remote');
    repo.switch('main');
    for (const id of ['task-local', 'abcd', 'abcde']) repo.event(id, { next_actions: ['go'] });
    assert.equal(repo.json('show', 'abcd').event.id, 'abcd');
    repo.tryCli('show', 'fir').exits(2, /at least 4 characters/);
    repo.tryCli('show', 'task').exits(2, /task-local/, /task-remote/);
    const { event } = repo.add('change', 'x', '--resolve', 'task-l#next:1');
    assert.deepEqual(event.resolves, ['task-local#next:1']);
  },

  "without an install, advice names npx and users' words stay as written"(sandbox) {
    const repo = sandbox.bare();
    const summary = 'Run `git handoff sync` daily';
    for (const id of ['note-1', 'note-2']) repo.event(id, { summary, git: { branch: 'x' } });
    const commands = ['status', 'brief', 'search Run', 'show note', 'show note-1', 'diff HEAD'];
    for (const command of [...commands, 'claim note-1 --agent a', 'close x --agent a'])
      assert.ok(repo.tryCli(...command.split(' ')).output.includes(summary), command);
    for (const command of ['status', 'brief'])
      assert.match(repo.cli(command), /`npx handoff-hooks status.* --hidden`/);
  },
});

describe('bad input', {
  'is exit 2 with the cause, and writes nothing'(sandbox) {
    const repo = sandbox.installed();
    repo.event('twin-1', { type: 'todo', status: 'done' });
    repo.record('twin-2', { type: 'decision' });
    const add = 'add --type todo --summary x --agent a';
    const causes = {
      [`${add} --priority 9`]: /--priority takes 0/,
      [`${add} --priority -1`]: /--priority takes/,
      [`${add} --priority high`]: /--priority takes/,
      [`${add} --resolve twin`]: /fits 2 events/,
      [`${add} --resolve first#next:1`]: /unknown reference/,
      'claim twin-1 --agent a': /is closed/,
      'claim twin-2 --agent a': /type decision/,
      'claim absent --agent a': /unknown reference/,
      'claim --agent a': /no open todo/,
      'claim first': /--agent/,
      'claim --release --agent a': /need the reference/,
      'claim --release first --agent a': /nobody holds/,
      'search --since 2026-02-30': /--since takes a date/,
      'search --since yesterday': /--since takes a date/,
      'search --limit many': /whole number/,
      'search --file=': /--file takes a path/,
      show: /needs a reference/,
      'close --agent a': /either a branch or --gone/,
      'close x --as done --agent a': /--as takes/,
    };
    for (const [command, cause] of Object.entries(causes))
      assert.equal(repo.tryCli(...command.split(' ')).exits(2, cause).stdout, '');
    repo.with({ HANDOFF_READONLY: '1' }).tryCli('claim', 'first', '--agent', 'a').exits(2);
    repo.assertClean();
  },
});

describe('what a newcomer types', {
  'a date that starts an id here and one on another branch is ambiguous'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'topic');
    repo.record('20260701-theirs');
    repo.switch('main');
    repo.record('20260701-ours');
    repo.tryCli('show', '20260701').exits(2, /20260701-ours/, /20260701-theirs/);
  },

  'a word that does not do what it seems to is pointed out'(sandbox) {
    const repo = sandbox.installed();
    repo.tryCli('search', '--type', 'decisions').exits(0, /"decisions" is none of the usual/);
    repo.tryCli('search', '--file', 'src/*.ts').exits(0, /no pattern/);
    repo.tryCli('done', 'first').exits(2, /--resolve REF/);
    repo.tryAdd('question', 'Why?', '--status', 'answered').exits(0, /this one is open/);
    assert.equal(repo.tryAdd('question', 'How?', '--status', 'done').exits(0).stderr, '');
  },
});

describe('an absolute path through a link to the checkout', {
  'is stored and found as the path from the top'(sandbox) {
    const repo = sandbox.installed();
    sandbox.home.sh('ln -s repo link');
    const file = sandbox.home.path('link/src/new.ts');
    assert.deepEqual(repo.add('decision', 'keep it', '--file', file).event.files, ['src/new.ts']);
    assert.match(repo.cli('search', '--file', file), /keep it/);
  },
});
