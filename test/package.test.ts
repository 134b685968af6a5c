import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { Checkout, PROJECT } from './support/checkout.ts';
import { event, TOKEN } from './support/events.ts';
import { assertMainJob } from './support/machine.ts';
import { describe } from './support/suite.ts';

const { appendEvent, readJournal, reduce, Refusal, render } = await import('../dist/index.cjs');
const read = (path) => readFileSync(PROJECT + path, 'utf8');
const blocksOf = (markdown, language) =>
  [...markdown.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(
    (match) => match[1],
  );

/** A project that has installed the tarball. Nothing is fetched, and the build that the other tests are using is not redone. */
function consumerOf({ home }) {
  home.sh(
    `mkdir source; cd "${PROJECT}"; cp -R dist hooks merge-driver docs .gitattributes.example "$HOME/source"`,
  );
  home.write(
    'source/package.json',
    JSON.stringify({ ...JSON.parse(read('package.json')), scripts: {} }),
  );
  home.write('consumer/package.json', '{"type": "module"}');
  home.sh('cd consumer; npm pack ../source; npm install --offline --no-audit --no-fund ./*.tgz');
  return home.in('consumer');
}

describe('the package', {
  "the README's commands work from the tarball, which can then be deleted"(sandbox) {
    const consumer = consumerOf(sandbox);
    const program = consumer.path('node_modules/.bin/handoff-hooks');
    const team = sandbox.bare('team');
    const [, setUp, usage] = blocksOf(read('README.md'), 'sh');
    const output = team.sh(setUp.replace('npx handoff-hooks', `"${program}"`) + usage);
    assert.match(output, /Start with[^]*claimed .*Retry failed[^]*Cheapest[^]*\.html/);
    team.assertSettled();

    const repo = sandbox.bare();
    repo.run(program, ['install']).exits(0);
    repo.record('first');
    sandbox.home.remove('consumer');
    assertMainJob(sandbox, repo);
  },

  "the README's demo merges without a conflict"({ env }) {
    assert.match(blocksOf(read('README.md'), 'sh')[0], /npm run demo/);
    new Checkout(PROJECT, env)
      .run('npm', ['run', 'demo'])
      .exits(
        0,
        /Merge made by/,
        /## Decisions\n\n.*12 hours[^]*## Blockers \/ risks\n\n.*rejects logins/,
      );
  },

  "the docs' example of the library type-checks and runs"(sandbox) {
    const consumer = consumerOf(sandbox);
    consumer.write('example.ts', blocksOf(read('docs/library.md'), 'ts')[0]);
    consumer.sh('tsc --strict --module nodenext --target es2022 example.ts');
    assert.match(consumer.sh('node example.js'), /# Handoff[^]*Staging is down/);
  },

  async 'the library agrees with the commands, and refuses as they do'(sandbox) {
    const repo = sandbox.installed();
    const draft = { type: 'blocker', summary: 'x', agent: { name: 'a' }, custom: [1] };
    const written = await Promise.all(
      [1, 2, 3].map(() => appendEvent(repo.folder, draft, { render: true })),
    );
    const journal = await readJournal(repo.path('.handoff'));
    assert.deepEqual(
      [render(journal), reduce(journal).blockers.length, written[0].event.custom],
      [repo.read('HANDOFF.md'), 4, [1]],
    );
    assert.equal((await readJournal(repo.folder, { rev: 'HEAD' })).events, 1);
    for (const fields of [{ summary: TOKEN }, { resolves: ['nope'] }, { agent: {} }])
      await assert.rejects(appendEvent(repo.folder, { ...draft, ...fields }), Refusal);
  },

  'the marker of a known journal never changes, so that versions do not fight over the file'({
    home,
  }) {
    home.write(
      '.handoff/events/a.jsonl',
      JSON.stringify(event('a', { ts: '2026-01-01T00:00:00Z', files: ['f'], next_actions: ['n'] })),
    );
    assert.match(home.cli('render', '--stdout'), /<!-- handoff-hooks journal=d8a3f13b41ea text=/);
  },

  'the docs link only to files that exist, and name every flag'({ home }) {
    const pages = [
      'README.md',
      ...readdirSync(`${PROJECT}docs`)
        .filter((name) => name.endsWith('.md'))
        .map((name) => `docs/${name}`),
    ];
    for (const page of pages)
      for (const [, target] of read(page).matchAll(/\]\(([\w./-]+)(?:#[\w-]+)?\)/g))
        read(page.replace(/[^/]*$/, target));
    const flags = home
      .cli('help')
      .match(/(?<=^ {2})\w+/gm)
      .flatMap((name) => home.cli(name, '--help').match(/(?<=^ {2})--[\w-]+/gm) ?? []);
    assert.deepEqual(
      flags.filter((flag) => !read('docs/commands.md').includes(flag)),
      [],
    );
  },
});
