import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { batchOf, CLI, refsIn } from './support/checkout.ts';
import { eventLine } from './support/events.ts';
import { describe, needing } from './support/suite.ts';

describe('the journal commands', {
  'add starts a journal outside git, and commands find it from a subfolder'({ home }) {
    home.write('project/src/app.txt', '');
    const { path, event } = home.in('project').add('todo', 'one');
    assert.match(path, /-codex-todo-no-branch-no-commit\.jsonl$/);
    for (const file of [
      'HANDOFF.md',
      '.handoff/README.md',
      '.handoff/config.json',
      '.handoff/schema.json',
      '.handoff/archive',
    ])
      assert.ok(home.has(`project/${file}`), file);
    assert.deepEqual(
      home
        .in('project/src')
        .status()
        .work.map(({ ref }) => ref),
      [event.id],
    );
  },

  'add records each flag and default, in ASCII'(sandbox) {
    const repo = sandbox.installed();
    const { stdout } = repo
      .with({ HANDOFF_AGENT: 'env', HANDOFF_MODEL: 'm', HANDOFF_SESSION: 's' })
      .tryCli(
        'add',
        '--type',
        'deploy',
        '--allow-custom-type',
        '--summary',
        'Größe',
        '--details',
        '- a list',
        '--status',
        'open',
        '--context-status',
        'Active',
        '--file',
        'a, b',
        '--file',
        'c',
        '--scope',
        'api',
        '--tag',
        't',
        '--next',
        'a, then b',
        '--supersede',
        'first',
        '--render',
      )
      .exits(0);
    const [path, id] = stdout.split('\n');
    assert.match(repo.read(path), /^[ -~]+\n$/);
    const { ts, ...event } = JSON.parse(repo.read(path));
    assert.match(`${id} ${ts}`, /^[0-9a-f]{32} \d{4}-.*\.\d{6}Z$/);
    assert.deepEqual(event, {
      v: 1,
      id,
      type: 'deploy',
      summary: 'Größe',
      details: '- a list',
      status: 'open',
      context_status: 'active',
      agent: { name: 'env', model: 'm', session: 's' },
      files: ['a', 'b', 'c'],
      scope: ['api'],
      tags: ['t'],
      next_actions: ['a, then b'],
      supersedes: ['first'],
      git: { branch: 'main', commit: repo.head(), worktree: 'main' },
    });
    assert.deepEqual(refsIn(repo.read('HANDOFF.md')), [`${id}#next:1`]);
  },

  'add knows where it is: packed refs, a detached worktree, a rebase'(sandbox) {
    const repo = sandbox.diverged();
    repo.git('pack-refs', '--all');
    assert.deepEqual(repo.add('todo', 'x').event.git, {
      branch: 'main',
      commit: repo.head(),
      worktree: 'main',
    });
    repo.git('worktree', 'add', '--quiet', '--detach', '../side');
    const side = repo.in('../side');
    assert.deepEqual(side.add('todo', 'x').event.git, {
      detached: true,
      commit: repo.head(),
      worktree: 'side',
    });
    side.tryGit('rebase', '--exec', 'false', 'main', 'feature').fails();
    assert.equal(side.add('todo', 'x').event.git.branch, 'feature');
  },

  'add names the start that an end closes, and the twins of an action'(sandbox) {
    const repo = sandbox.installed();
    const start = repo.add('session_start', 'start', '--next', 'Ship');
    const twin = repo.add('change', 'again', '--next', 'ship');
    assert.deepEqual(
      repo.add('session_end', 'end', '--resolve', `${twin.id}#next:1`).event.resolves,
      [`${twin.id}#next:1`, `${start.id}#next:1`, start.id],
    );
  },

  "add keeps a batch's line endings, and finishes its last line"(sandbox) {
    const repo = sandbox.installed();
    const { path } = repo.add('todo', 'one');
    repo.write(path, `${repo.read(path).trim()}\r\n${eventLine('two').trim()}`);
    repo.add('todo', 'three');
    assert.match(repo.read(path), /^(?:[^\r\n]+\r\n){3}$/);
  },

  'a refused add writes nothing'(sandbox) {
    const repo = sandbox.bare();
    repo.tryCli('add', '--type', 'todo', '--summary', 'x').exits(2, /--agent/);
    repo.tryAdd('todo', ' ').exits(2, /summary must not be blank/);
    repo.tryAdd('deploy', 'x').exits(2, /--allow-custom-type/);
    repo.tryAdd('todo', 'x', '--resolve', 'nope').exits(2, /unknown reference nope/);
    repo.tryAdd('todo', 'x', '--colour').exits(2, /--colour.*add --help/);
    repo.tryAdd('todo', 'two', 'words').exits(2, /quote/);
    assert.ok(!repo.has('.handoff'));
    repo.write(batchOf('bad'), '{oops}\n');
    repo.tryAdd('todo', 'x').exits(2, /bad\.jsonl:1: not valid JSON/);
  },

  'init keeps what exists; --force saves it first'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoff/README.md', 'ours\n');
    repo.write('.handoff/config.json', '{"team": "x"}');
    repo.cli('init');
    assert.equal(repo.read('.handoff/README.md'), 'ours\n');
    const [, saved] = /README\.md is saved as (.*)/.exec(
      repo.tryCli('init', '--force').exits(0).stderr,
    );
    assert.equal(repo.read(saved), 'ours\n');
    assert.deepEqual(JSON.parse(repo.read('.handoff/config.json')), {
      version: 1,
      max_recent_events_in_markdown: 20,
      team: 'x',
    });
  },

  'validate reports every fault at once, and render keeps the old file'(sandbox) {
    const repo = sandbox.installed();
    const before = repo.read('HANDOFF.md');
    repo.write(
      batchOf('z'),
      `{oops}\n${eventLine('first')}${eventLine('lost', { resolves: ['nope'] })}${repo.read(batchOf('first'))}${eventLine('anon', { agent: undefined, details: 'me@example.invalid' })}`,
    );
    const { valid, errors, warnings } = JSON.parse(
      repo.tryCli('validate', '--json').exits(1).stdout,
    );
    assert.deepEqual(
      [valid, errors.map(({ line, rule }) => `${line} ${rule}`)],
      [false, ['1 invalid', '2 invalid', '3 unknown-reference', '4 duplicate']],
    );
    assert.match(warnings.map(({ message }) => message).join(), /names no agent.*e-mail address/);
    repo.tryCli('render').exits(2, /z\.jsonl:1: .*git handoff validate/);
    repo.tryCli('status').exits(1, /about first/);
    assert.equal(repo.read('HANDOFF.md'), before);
    repo.cli('validate', '--rev', 'HEAD');
  },

  'a duplicate counts once and an unknown reference only warns in render; stale only warns in validate'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.write(batchOf('copy'), repo.read(batchOf('first')));
    repo.cli('render', '--check');
    repo.remove(batchOf('copy'));
    repo.event('new');
    repo.tryCli('validate').exits(0, /HANDOFF\.md:1: warning: stale/);
    repo.tryCli('render', '--check').exits(1);
    repo.event('lost', { resolves: ['nope'] });
    repo.tryCli('render').exits(0, /warning: unknown reference nope/);
    repo.assertFresh();
  },

  "a repository's own schema adds rules, in either draft"(sandbox) {
    const repo = sandbox.installed();
    for (const $schema of [
      'http://json-schema.org/draft-07/schema#',
      'https://json-schema.org/draft/2020-12/schema',
    ]) {
      repo.write(
        '.handoff/schema.json',
        JSON.stringify({
          $schema,
          if: { properties: { type: { const: 'change' } } },
          then: { required: ['files'] },
          properties: { ts: { format: 'date-time' } },
        }),
      );
      repo.tryAdd('change', 'x').exits(2, /lacks "files" \(a rule of \.handoff\/schema\.json\)/);
      repo.add('change', 'x', '--file', 'a');
    }
    repo.write('.handoff/schema.json', '{"required": ["scope"]}');
    repo.tryCli('validate').exits(1, /first\.jsonl:1: the event lacks "scope"/);
    repo.write('.handoff/schema.json', '{"type": "nonsense"}');
    repo.tryCli('validate').exits(1, /schema\.json:1: not a usable JSON Schema/);
  },

  'options come from each of their files, and bad config names its line'(sandbox) {
    const repo = sandbox.installed();
    for (const [path, content] of [
      ['package.json', '{"handoff-hooks": {"trunk": "c"}}'],
      ['.handoffrc.yaml', 'trunk: b'],
      ['.handoffrc.json', '{"trunk": "a"}'],
    ]) {
      repo.write(path, content);
      repo.switch('--create', /\b[abc]\b/.exec(content)[0]);
      repo.tryAdd('status', 'x', '--context-status', 'merged').exits(2, /git handoff close/);
    }
    repo.write('.handoffrc.yaml', 'trunk: b\n  x: [\n');
    repo.write('.handoff/config.json', '{\n"version": 1,\n"max_recent_events_in_markdown": "5"\n}');
    repo
      .tryCli('validate')
      .exits(
        1,
        /\.handoffrc\.yaml:2: not valid YAML/,
        /config\.json:3: max_recent_events_in_markdown must be/,
      );
  },

  'the default branch is what origin/HEAD names, and unknown-agent is no name'(sandbox) {
    const repo = sandbox.publish();
    repo.sh('git switch -c develop; git push origin develop; git remote set-head origin develop');
    repo.tryAdd('status', 'x', '--context-status', 'merged').exits(2, /develop itself/);
    repo.event('nameless', { agent: { name: 'unknown-agent' } });
    repo.tryCli('validate').exits(0, /names no agent/);
  },

  'render and tail take a limit, and tail prints lines as they are stored'(sandbox) {
    const repo = sandbox.installed();
    for (let index = 0; index < 30; index++)
      repo.event(`c${index}`, { type: 'change', path: batchOf('many') });
    const odd =
      '{"id": "odd", "v": 1, "ts": "2026-04-01T00:00:00Z", "type": "x", "summary": "y", "n": 1.50}';
    repo.write(batchOf('odd'), odd);
    assert.equal(repo.cli('tail', '--limit', '1'), `${odd}\n`);
    assert.deepEqual(
      [repo.cli('tail'), repo.cli('tail', '--limit', '99')].map(
        (text) => text.split('\n').length - 1,
      ),
      [20, 32],
    );
    assert.match(repo.cli('render', '--stdout', '--limit', '25'), /^7 more: `git handoff tail/m);
    repo.tryCli('tail', '--limit', 'x').exits(2, /whole number/);
    repo.tryCli('status', '--rev', 'nope').exits(2, /unknown revision "nope"/);
  },

  'status puts blockers first, lists hidden ones on request, and passes no control character on'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    repo.event('plan', { type: 'plan', summary: 'a\u001b[2J\u009bb\nc' });
    repo.event('buried', { git: { branch: 'x' }, context_status: 'abandoned' });
    assert.match(
      repo.cli('status'),
      /about first.*first\n.*hide 1 unresolved blocker[^]*plan: a�\[2J�b c/,
    );
    assert.match(repo.cli('status', '--hidden'), /about buried/);
    assert.doesNotMatch(repo.cli('tail') + repo.cli('status', '--json'), /[^\P{Cc}\n]/u);
    const { events, context, contexts } = repo.status();
    assert.deepEqual(
      [events, context, contexts.map(({ name, latest }) => [name, latest])],
      [3, 'main', [['main', 'plan']]],
    );
  },

  'a file past the limit is refused by name'(sandbox) {
    const repo = sandbox.installed();
    repo.write(batchOf('huge'), '');
    truncateSync(repo.path(batchOf('huge')), 64 * 2 ** 20 + 1);
    repo.tryCli('validate').exits(1, /huge\.jsonl:1: .*64 MiB/);
    repo.tryCommit().fails(/huge\.jsonl:1: .*64 MiB/);
  },

  'every command has help with an example'({ home }) {
    const names = home.cli('help').match(/(?<=^ {2})\w+/gm);
    assert.ok(names.includes('add') && names.includes('archive'));
    for (const name of names)
      assert.match(home.cli(name, '--help'), new RegExp(`Examples:\\n  git handoff ${name}`));
    home.tryCli('nope').exits(2, /unknown command "nope"; `npx handoff-hooks help`/);
  },

  'a closed pipe is no error, and a slow one gets everything'(sandbox) {
    const repo = sandbox.installed();
    repo.write(
      batchOf('many'),
      Array.from({ length: 3000 }, (_, index) => eventLine(`e${index}`)).join(''),
    );
    const piped = (reader) =>
      repo.run('sh', [
        '-c',
        `{ "$0" "$1" tail --limit 5000; echo "exit $?" >&2; } | ${reader}`,
        process.execPath,
        CLI,
      ]);
    assert.equal(piped('head -1').stderr, 'exit 0\n');
    assert.equal(Number(piped('{ sleep 0.5; wc -l; }').stdout), 3001);
  },

  'colour shows on a terminal only, and not under NO_COLOR': needing(['script'], (sandbox) => {
    const repo = sandbox.installed();
    const onTerminal = (env) =>
      repo
        .with(env)
        .run('script', ['-qec', 'git handoff status', '/dev/null'])
        .exits(0, /about first/).stdout;
    assert.deepEqual(
      [onTerminal({}), onTerminal({ NO_COLOR: '1' }), repo.cli('status')].map((text) =>
        text.includes('\u001b['),
      ),
      [true, false, false],
    );
  }),
});

describe('what a user types', {
  'a file is recorded by its path from the top, however it was given'(sandbox) {
    const repo = sandbox.installed();
    repo.write('src/upload.ts', '');
    const typed = [
      'upload.ts',
      './new.ts',
      '../app.txt',
      'src/upload.ts',
      repo.path('src'),
      'later.ts',
      '/etc/hosts',
    ];
    const { event } = repo
      .in('src')
      .add('decision', 'x', '--file', typed.join(','), '--priority', 'P1');
    assert.deepEqual(event.files, [
      'src/upload.ts',
      'src/new.ts',
      'app.txt',
      'src/upload.ts',
      'src',
      'later.ts',
      '/etc/hosts',
    ]);
    assert.equal(event.priority, 1);
  },

  'commit -a of new events alone says why git finds nothing to commit'(sandbox) {
    const repo = sandbox.installed();
    repo.event('alone');
    repo.tryGit('commit', '-am', 'events').fails(/run `git add \.handoff` first/);
  },

  'show gives the answer to a question that another branch has'(sandbox) {
    const repo = sandbox.installed();
    repo.record('which', { type: 'question' });
    repo.switch('--create', 'answer');
    repo.record('answer', { type: 'decision', summary: 'Use Postgres', resolves: ['which'] });
    repo.switch('main');
    assert.match(repo.cli('show', 'which'), /resolved on answer.*Use Postgres/);
    repo.tryAdd('status', 'x', '--resolve', 'which#next:1').exits(2, /no such next action/);
  },
});
