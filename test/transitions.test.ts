import assert from 'node:assert/strict';
import { formatLine, parseLine } from '../src/history/line.ts';
import { outcomeOf } from '../src/history/transition.ts';
import { transitionsBetween } from '../src/history/transitions.ts';
import { snapshotOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

const between = async (before, after) =>
  (await transitionsBetween(snapshotOf(before), snapshotOf(after))).map(outcomeOf);
const change = (folder, tasks, proposal = 'Why we want it\n') => ({
  [`openspec/changes/${folder}/tasks.md`]: tasks,
  [`openspec/changes/${folder}/proposal.md`]: proposal,
});
const tasksDone = async (before, after) =>
  (await between(change('c', before), change('c', after))).map((outcome) =>
    outcome.replace(' (change "c")', ''),
  );
const plan = (text) => ({ 'openspec/PLAN.md': text });

describe('transitions', {
  async 'tasks in every kind of list'() {
    const list = (mark) =>
      `\uFEFF- [${mark}] 1.1 a\r\n\t* [${mark.toUpperCase()}] 1.1.1. b\r\n1) [${mark}] **2.1** c\r\n7. [${mark}] 日本語\r\n+ [${mark}] no number\r\n- [~] 3 partly\r\n- [x](link)\r\n`;
    assert.deepEqual(await tasksDone(list(' '), list('x')), [
      'task 1.1 done: a',
      'task 1.1.1 done: b',
      'task 2.1 done: c',
      'task 7 done: 日本語',
      'task done: no number',
    ]);
  },

  async 'a label may stand in brackets or code, have a lettered part, or be struck through'() {
    const wordings = [
      '`1.2` a',
      '[1.3] b',
      '1.A.1 c',
      '1.8：中文',
      '~~1.9 d~~',
      '[1.4](link) e',
      '**[T3]** h',
      '[P1] f',
      '`404` g',
    ];
    assert.deepEqual(await tasksDone('', wordings.map((each) => `- [x] ${each}\n`).join('')), [
      'task 1.2 done: a',
      'task 1.3 done: b',
      'task 1.A.1 done: c',
      'task 1.8 done: 中文',
      'task 1.9 done: d',
      'task done: [1.4](link) e',
      'task T3 done: h',
      'task done: [P1] f',
      'task done: `404` g',
    ]);
    assert.deepEqual(await tasksDone('- [x] 1.1 one\n', '- [x] ~~1.1 one~~\n'), []);
  },

  async 'labels of every kind'() {
    const wordings = ['T1 a', 'B2 b', 'UI-3: c', '**Task 2.1**: d', 'Task 4. e', '**5.1 f** g'];
    assert.deepEqual(await tasksDone('', wordings.map((each) => `- [x] ${each}\n`).join('')), [
      'task T1 done: a',
      'task B2 done: b',
      'task UI-3 done: c',
      'task 2.1 done: d',
      'task 4 done: e',
      'task 5.1 done: **f** g',
    ]);
    assert.deepEqual(await tasksDone('- [x] B2 a\n', '- [x] B2 a\n- [ ] B3 b\n'), []);
  },

  async 'rewording, renumbering, reordering and unticking are no transitions'() {
    const before = '- [x] 1.1 test\n- [ ] 2.1 test\n- [x] write it\n';
    for (const after of [
      '- [x] 2.1 test\n- [ ] 3.1 test\n- [x] write it\n',
      '- [x] write it well\n- [x] 1.1 test more\n- [ ] 2.1 test\n',
      '- [ ] 1.1 test\n- [ ] 2.1 test\n',
      '- [x] 9 test it all\n- [x] write it\n',
    ])
      assert.deepEqual(await tasksDone(before, after), [], after);
  },

  async 'a tick of a task with no label is not taken for the rewording of a done one'() {
    const cases = [
      [
        '- [ ] Write docs\n- [x] Parse flags',
        '- [x] Write the docs\n- [x] Parse the flags',
        ['Write the docs'],
      ],
      [
        '- [x] Parse flags\n- [ ] Write docs',
        '- [x] Write docs for the CLI',
        ['Write docs for the CLI'],
      ],
      ['- [x] Parse flags\n- [ ] Ship', '- [ ] Ship\n- [x] Write docs', ['Write docs']],
      ['- [ ] Ship\n- [x] Parse flags', '- [ ] Plan\n- [ ] Ship\n- [x] Read the options', []],
    ];
    for (const [before, after, texts] of cases)
      assert.deepEqual(
        await tasksDone(before, after),
        texts.map((text) => `task done: ${text}`),
      );
  },

  async 'a tick shows through renumbering and rewording, and so does a task that arrives done'() {
    assert.deepEqual(await tasksDone('- [x] 1 a\n- [ ] 2 b\n', '- [x] 1 b\n- [x] 2 a\n'), [
      'task 1 done: b',
    ]);
    assert.deepEqual(await tasksDone('- [~] 1 a\n', '- [x] 1 better\n- [x] 2 new\n'), [
      'task 1 done: better',
      'task 2 done: new',
    ]);
    assert.deepEqual(
      await tasksDone(
        '- [x] 1.1 old thing\n',
        '- [x] 2.1 other work\n- [x] S3 bucket\n- [🚧] 3 later\n',
      ),
      ['task 2.1 done: other work', 'task done: S3 bucket'],
    );
  },

  async 'a proposal counts its requirements and tasks; loose files are no changes'() {
    const specs = {
      'openspec/changes/c/specs/a/spec.md': '### Requirement: A\r\n#### Scenario: x\r\n',
      'openspec/changes/c/specs/b/c/spec.md': '### Requirement: B\n',
      'openspec/changes/notes.md': 'x',
    };
    assert.deepEqual(
      await between({}, { ...change('c', '- [ ] 1 a\n- [-] 2 b\n- [x] 3 c\n'), ...specs }),
      ['change "c" created (2 req, 3 tasks)', 'task 3 done: c (change "c")'],
    );
  },

  async 'a renamed change is not new, but one that replaces another is'() {
    assert.deepEqual(
      await between(
        change('old', '- [x] 1 a\n- [ ] 2 b\n'),
        change('new', '- [x] 1 a\n- [x] 2 b\n'),
      ),
      ['task 2 done: b (change "new")'],
    );
    assert.deepEqual(
      await between(change('old', '- [ ] 1 a\n'), change('new', '- [ ] 1 z\n', 'Something else\n')),
      ['change "new" created (0 req, 1 tasks)'],
    );
  },

  async 'archiving, with dated names, stray files and a last tick'() {
    const [open, done] = ['- [ ] 1 a\n', '- [x] 1 a\n'];
    assert.deepEqual(
      await between(change('c', open), {
        ...change('archive/2026-03-01-c', done),
        'openspec/changes/c/notes.txt': 'x',
      }),
      ['task 1 done: a (change "c")', 'change "c" archived'],
    );
    for (const folder of ['2026-01-01-c', '2026-03-01-2026-01-01-c']) {
      assert.deepEqual(
        await between(change('2026-01-01-c', done), change(`archive/${folder}`, done)),
        ['change "2026-01-01-c" archived'],
      );
    }
    assert.deepEqual(await between({}, change('archive/2026-03-01-c', done)), [
      'change "c" created (0 req, 1 tasks)',
      'task 1 done: a (change "c")',
      'change "c" archived',
    ]);
    assert.deepEqual(
      await between(change('archive/2026-03-01-c', done), change('archive/2026-03-02-c', done)),
      [],
    );
    assert.deepEqual(await between(change('archive/2026-03-01-c', done), change('c', done)), []);
  },

  async 'plan entries'() {
    const text = (state) =>
      `### E01 - One\r\n* **State:** \`${state}\`\r\n\r\n\`\`\`\r\n### E09 — Example\r\n- **State**: ${state}\r\n\`\`\`\r\n## Notes\r\n- **State**: ${state}\r\n`;
    assert.deepEqual(
      await between(
        plan(text('draft')),
        plan(`${text('Approved')}### E02 — New\n- **State**: done\n`),
      ),
      ['entry E01 draft → approved'],
    );
    assert.deepEqual(await between(plan(text('draft')), plan(text('DRAFT'))), []);
  },

  async 'only a new snapshot file is a save'() {
    const files = {
      '.handoff/HANDOFF-001.md': 'edited',
      '.handoff/HANDOFF-002.md': 'x',
      '.handoff/HANDOFF-notes.md': 'x',
      '.handoff/archive/HANDOFF-003.md': 'x',
    };
    assert.deepEqual(await between({ '.handoff/HANDOFF-001.md': 'x' }, files), [
      'HANDOFF-002.md created',
    ]);
  },

  async "a task's text starts no HTML or link"() {
    const [outcome] = await tasksDone('', '- [x] 1 <b>see</b> [it](x) if a < b\u001b\n');
    const line = formatLine(new Date(), 'openspec-apply-change', outcome);
    assert.equal(parseLine(line).outcome, 'task 1 done: \\<b>see\\</b> [it]\\(x) if a < b\ufffd');
  },
});
