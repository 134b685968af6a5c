import assert from 'node:assert/strict';
import { changeProgress } from '../src/history-log/progress.ts';
import { withRepository } from '../src/repo/repository.ts';
import { workingSnapshot } from '../src/repo/working-tree.ts';
import { HISTORY } from './support/checkout.ts';
import { TOKEN } from './support/events.ts';
import { created, done, propose, schemaTracking, tasksOf, tick } from './support/openspec.ts';
import { describe, needing } from './support/suite.ts';

const QUIET_OPENSPEC = { OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1', CI: 'true' };
const inPackage = (outcome, folder) => `${outcome} in package "${folder}"`;
const agentWrites = (repo, outcome, tag = 'openspec-apply-change') =>
  repo.append(HISTORY, `2026-03-01 10:00  ${tag}  ${outcome}\n`);
const fromGit = (repo) =>
  JSON.parse(repo.cli('history', '--from-git', 'HEAD', '--json')).map(({ outcome }) => outcome);

function writeAll(repo, files) {
  for (const [path, text] of Object.entries(files)) repo.write(path, text);
}

function progressIn(repo) {
  return withRepository(
    repo.folder,
    async (opened) => changeProgress(opened, await workingSnapshot(opened)),
    { env: repo.env },
  );
}

/** The history is what the commits say, and sync finds nothing to add to it. */
function assertLogged(repo, expected) {
  assert.deepEqual(repo.outcomes(), expected);
  assert.deepEqual(fromGit(repo), expected);
  assert.match(repo.cli('sync'), /in sync/);
}

/** The change `c`, whose two task files each have a task 1.1. */
function splitChange(sandbox) {
  const repo = sandbox.installed();
  writeAll(repo, {
    'openspec/config.yaml': 'schema: split\n',
    'openspec/schemas/split/schema.yaml': schemaTracking('*/steps.md'),
    'openspec/changes/c/api/steps.md': '- [ ] 1.1 api\n',
    'openspec/changes/c/web/steps.md': '- [ ] 1.1 web\n',
    'openspec/changes/c/tasks.md': '- [ ] 9 not tracked\n',
  });
  repo.commit();
  return repo;
}
const tickPart = (repo, part) => repo.replace(`openspec/changes/c/${part}/steps.md`, '[ ]', '[x]');
const partDone = (part) => `task 1.1 done: ${part} (change "c")`;
const SPLIT_CREATED = 'change "c" created (0 req, 2 tasks)';

describe('OpenSpec schemas', {
  'a schema that cannot be seen is named, where that leaves a change without tasks'(sandbox) {
    const repo = sandbox.installed();
    writeAll(repo, {
      'openspec/config.yaml': 'schema: shared\n',
      'openspec/changes/c/plan.md': '- [ ] 1.1 step\n',
    });
    repo.sh('ln -s ../../schemas openspec/schemas');
    repo.commit().exits(0, /config\.yaml:1: .*the schema that it names was not found/);
  },
  'tasks are counted as OpenSpec counts them': needing(['openspec'], async (sandbox) => {
    const repo = sandbox.installed().with(QUIET_OPENSPEC);
    const metadata = {
      'by-config': undefined,
      glob: 'schema: glob\ncreated: 2026-03-01\n',
      braces: '{ schema: "braces" } # flow style\n',
      'no-match': 'schema: no-match\n',
      'no-apply': 'schema: no-apply\n',
      'of-the-user': 'schema: mine\n',
      'built-in': 'schema: spec-driven\n',
      unknown: 'schema: unknown\n',
      broken: 'schema: [\n',
      'no-schema': 'created: 2026-03-01\n',
    };
    writeAll(repo, {
      'openspec/config.yml': 'schema: plan\n',
      'openspec/schemas/plan/schema.yaml': schemaTracking('./plan.md'),
      'openspec/schemas/glob/schema.yaml': schemaTracking('**/steps.md'),
      'openspec/schemas/braces/schema.yaml': schemaTracking('{plan,a/steps}.md'),
      'openspec/schemas/no-match/schema.yaml': schemaTracking('none/*.md'),
      'openspec/schemas/no-apply/schema.yaml': schemaTracking('a/b/steps.md').split('apply:')[0],
    });
    sandbox.home.write('.local/share/openspec/schemas/mine/schema.yaml', schemaTracking('*.md'));
    const files = ['tasks.md', 'plan.md', 'steps.md', 'a/steps.md', 'a/b/steps.md', '.a/steps.md'];
    for (const [name, text] of Object.entries(metadata)) {
      if (text) repo.write(`openspec/changes/${name}/.openspec.yaml`, text);
      // Each choice of files gives another sum.
      for (const [index, file] of files.entries())
        repo.write(
          `openspec/changes/${name}/${file}`,
          `- [x] a\n${'- [ ] b\n'.repeat(2 ** index)}`,
        );
    }
    repo
      .commit()
      .exits(
        0,
        /broken\/\.openspec\.yaml:1: .*not valid YAML/,
        /unknown\/\.openspec\.yaml:1: .*not found/,
      );

    const theirs = JSON.parse(repo.sh('openspec list --json --sort name')).changes;
    assert.equal(theirs.length, Object.keys(metadata).length);
    assert.deepEqual(
      (await progressIn(repo)).map(({ name, tasks, done }) => [name, tasks, done]),
      theirs.map(({ name, totalTasks, completedTasks }) => [name, totalTasks, completedTasks]),
    );
    assert.deepEqual(
      repo.outcomes().filter((outcome) => outcome.includes('created')),
      theirs.map(({ name, totalTasks }) => `change "${name}" created (0 req, ${totalTasks} tasks)`),
    );
  }),

  'requirements are counted as OpenSpec counts them': needing(['openspec'], (sandbox) => {
    const repo = sandbox.installed().with(QUIET_OPENSPEC);
    const heading = (name) => `### Requirement: ${name}\nIt SHALL work.\n`;
    const added = `## ADDED Requirements\n${heading('A')}`;
    writeAll(repo.in('openspec/changes/c'), {
      'proposal.md': '## Why\nBecause.\n\n## What Changes\n- Much\n',
      'specs/a/spec.md': [
        heading('before any section'),
        added,
        `\`\`\`\`md\n\`\`\`\n${heading('fenced')}\`\`\`\n\`\`\`\`\n`,
        `~~~\n~~~ not the end\n${heading('fenced too')}~~~\n`,
        ` ${heading('indented')}#${heading('too deep')}`,
        `## modified requirements\n###requirement: B\nIt SHALL work.\n`,
        `## REMOVED Requirements\n${heading('C')}- \`### Requirement: D\`\n`,
        '## RENAMED Requirements\n- FROM: `### Requirement: E`\n- TO: `### Requirement: F`\n',
        `## Notes\n${heading('in the notes')}`,
      ].join('\n'),
      'specs/a/b/spec.md': added,
      'specs/a/notes.md': added,
      'specs/.draft/spec.md': added,
      'specs/spec.md': added,
    });
    repo.commit();
    const { deltaCount } = JSON.parse(repo.sh('openspec show c --type change --json'));
    assert.equal(deltaCount, 6);
    assert.deepEqual(repo.outcomes(), ['change "c" created (6 req, 0 tasks)']);
  }),

  'two files with one label are two tasks, ticked together or apart'(sandbox) {
    const repo = splitChange(sandbox);
    const start = repo.head();
    for (const commits of [[['api', 'web']], [['api'], ['web']]]) {
      repo.git('reset', '--hard', start);
      for (const parts of commits) {
        for (const part of parts) tickPart(repo, part);
        repo.commit();
      }
      assertLogged(repo, [SPLIT_CREATED, partDone('api'), partDone('web')]);
    }
  },

  'the line of one file does not stand for the same label in another'(sandbox) {
    const repo = splitChange(sandbox);
    repo.switch('--create', 'feature');
    tickPart(repo, 'web');
    repo.withoutHooks.commit();
    repo.switch('main');
    tickPart(repo, 'api');
    repo.commit();
    repo.git('merge', 'feature');
    assert.deepEqual(repo.outcomes(), [SPLIT_CREATED, partDone('api'), partDone('web')]);
  },

  'a file that is not tracked, and a change of schema, log no tick'(sandbox) {
    const repo = splitChange(sandbox);
    repo.replace(tasksOf('c'), '[ ]', '[x]');
    repo.commit();
    repo.write('openspec/schemas/all/schema.yaml', schemaTracking('**/*.md'));
    repo.write('openspec/changes/c/.openspec.yaml', 'schema: all\n');
    repo.commit();
    assertLogged(repo, [SPLIT_CREATED]);
  },

  'the ordinary layout loads neither the YAML nor the glob library'(sandbox) {
    const repo = sandbox.installed();
    for (const name of ['cosmiconfig', 'picomatch'])
      repo.remove(`.git/handoff-hooks/dist/${name}.cjs`);
    repo.write('openspec/config.yaml', 'schema: spec-driven\n');
    repo.write('openspec/changes/c/.openspec.yaml', 'schema: spec-driven\n');
    propose(repo, 'c');
    repo.commit();
    assert.deepEqual(repo.outcomes(), [created('c')]);
  },
});

describe('OpenSpec in packages', {
  'changes of one name are logged apart, at any depth'(sandbox) {
    const repo = sandbox.installed().with({ GIT_LITERAL_PATHSPECS: '1' });
    const folders = ['', 'apps/web [é]/ui', 'openspec'];
    const expected = [];
    const named = (outcome, folder) => (folder ? inPackage(outcome, folder) : outcome);
    for (const [act, outcome] of [
      [(here) => propose(here, 'c'), created('c')],
      [(here) => tick(here, 'c', 1), done('c', 1)],
      [
        (here) => here.sh('cd openspec/changes; mkdir archive; mv c archive/2026-03-01-c'),
        'change "c" archived',
      ],
    ]) {
      for (const folder of folders) {
        act(repo.in(folder));
        repo.commit();
        expected.push(named(outcome, folder));
      }
    }
    assertLogged(repo, expected);
  },

  'a plan in a package is logged, and what node_modules holds is not'(sandbox) {
    const repo = sandbox.installed();
    propose(repo.in('node_modules/x'), 'c');
    for (const state of ['a', 'b']) {
      for (const folder of ['.', 'api'])
        repo.write(`${folder}/openspec/PLAN.md`, `### E1 — Ship\n- **State**: ${state}\n`);
      repo.commit();
    }
    assertLogged(repo, ['entry E1 a → b', inPackage('entry E1 a → b', 'api')]);
  },

  'a line that names no package stands for one task of one package'(sandbox) {
    const repo = sandbox.installed();
    for (const folder of ['a', 'b']) propose(repo.in(folder), 'c');
    repo.commit();
    agentWrites(repo, 'task 1.1 done: mine (change "c")');
    agentWrites(repo, 'task 1.2 done');
    repo.commit();
    for (const folder of ['a', 'b']) {
      for (const number of [1, 2]) tick(repo.in(folder), 'c', number);
      repo.commit();
    }
    const expected = [1, 2].map((number) => inPackage(done('c', number), 'b'));
    assert.deepEqual(repo.outcomes().slice(4), expected);
    assert.match(repo.cli('sync'), /in sync/);
  },

  'moving a package is no transition'(sandbox) {
    const repo = sandbox.installed();
    for (const change of ['c', 'archive/2026-03-01-d']) propose(repo, change);
    tick(repo, 'c', 1);
    repo.commit();
    const before = repo.outcomes();
    repo.sh('mkdir api; git mv openspec api/');
    tick(repo.in('api'), 'c', 2);
    repo.commit();
    assertLogged(repo, [...before, inPackage(done('c', 2), 'api')]);
  },

  async 'sync and the progress see untracked packages, and those outside a sparse checkout'(
    sandbox,
  ) {
    const repo = sandbox.installed();
    assert.deepEqual(await progressIn(repo), []);
    repo.write('.gitignore', 'ignored/\n');
    writeAll(repo.in('far/openspec'), {
      'config.yaml': 'schema: plan\n',
      'schemas/plan/schema.yaml': schemaTracking('plan.md'),
      'changes/c/plan.md': '- [x] 1 a\n- [ ] **Task 2**: b\n',
      'changes/archive/2026-03-01-old/plan.md': '- [ ] 1 a\n',
    });
    repo.commit();
    repo.git('sparse-checkout', 'set', '.handoff', 'new');
    assert.ok(!repo.has('far'));
    for (const folder of ['new', 'ignored', 'node_modules/x']) propose(repo.in(folder), 'c');
    assert.deepEqual(await progressIn(repo), [
      { name: 'c', package: 'far', tasks: 2, done: 1, nextTask: '2 b' },
      { name: 'c', package: 'new', tasks: 3, done: 0, nextTask: '1.1 step 1 of c' },
    ]);
    assert.match(repo.cli('sync'), /logged 1 transition\b/);
    assert.equal(repo.outcomes().at(-1), inPackage(created('c'), 'new'));
  },
});

describe('task labels', {
  'a line stands for its task whether or not it tells the label from the text'(sandbox) {
    const repo = sandbox.installed();
    const list = `- [ ] B1 table\n- [ ] **Task 2.1**: page\n7. [ ] UI-2 form\n- [ ] B3 ${TOKEN}\n- [ ] B4 own\n`;
    repo.write(tasksOf('c'), list);
    repo.commit();
    for (const outcome of [
      'task done: B1 table',
      'task done: **Task 2.1**: page',
      'task 7 done: UI-2 form',
    ])
      agentWrites(repo, `${outcome} (change "c")`);
    repo.commit();
    agentWrites(repo, 'task done: B3 **** (change "c")');
    repo.replace(tasksOf('c'), '[ ] B3', '[x] B3');
    repo.commit();
    repo.write(tasksOf('c'), list.replaceAll('[ ]', '[x]'));
    repo.commit();
    assert.deepEqual(repo.outcomes().slice(5), ['task B4 done: own (change "c")']);
    assert.match(repo.cli('sync'), /in sync/);
  },
});

describe('a change that was archived with open tasks', {
  'logs them when they are done'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.commit();
    repo.sh('cd openspec/changes; mkdir archive; mv c archive/2026-03-01-c');
    repo.commit();
    tick(repo, 'archive/2026-03-01-c', 2);
    repo.commit();
    repo.write('openspec/changes/archive/2026-03-01-c/proposal.md', 'Why');
    repo.commit();
    repo.remove(tasksOf('archive/2026-03-01-c'));
    repo.commit();
    repo.git('revert', '--no-edit', 'HEAD');
    assertLogged(repo, [created('c'), 'change "c" archived', done('c', 2)]);
  },
});

describe('a fast-forward', {
  'names what came without a line, and a command that logs it'(sandbox) {
    const repo = sandbox.installed();
    repo.switch('--create', 'feature');
    propose(repo, 'c');
    repo.commit();
    tick(repo, 'c', 1);
    repo.withoutHooks.commit();
    // By default, sync looks no further back than a commit like this one.
    repo.append('.gitattributes', 'other.md merge=handoff\n');
    repo.commit();
    repo.switch('main');
    assert.equal(repo.tryGit('merge', '--quiet', 'feature~2').exits(0).output, '');

    const { output } = repo.tryGit('merge', '--quiet', 'feature').exits(0, /task 1\.1 done/);
    repo.assertClean();
    repo.sh(/`(git handoff sync --commit.*)`/.exec(output)[1]);
    assert.deepEqual(repo.outcomes(), [created('c'), done('c', 1)]);
    repo.assertClean();
  },

  'is silent in trunk mode'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoffrc.json', '{ "trunk": "main" }\n');
    repo.commit();
    repo.switch('--create', 'feature');
    propose(repo, 'c');
    repo.withoutHooks.commit();
    repo.switch('main');
    assert.equal(repo.tryGit('merge', '--quiet', 'feature').exits(0).output, '');
  },
});

describe('a folder that only wraps changes', {
  'is no change, and in the archive it hides none'(sandbox) {
    const repo = sandbox.installed();
    propose(repo, 'c');
    repo.write('openspec/changes/mobile/sign-in/proposal.md', 'Why');
    repo.commit();
    repo.sh('cd openspec/changes; mkdir -p archive/2026; git mv c archive/2026/2026-03-01-c');
    repo.commit();
    repo.write('openspec/changes/archive/2026/README.md', 'The changes of that year');
    repo.commit();
    repo.sh('cd openspec/changes/archive; git rm 2026/README.md; git mv 2026/2026-03-01-c .');
    repo.commit();
    assertLogged(repo, [created('c'), 'change "c" archived']);
  },
});
