import assert from 'node:assert/strict';
import { batchOf, HISTORY } from './support/checkout.ts';
import { eventLine } from './support/events.ts';
import { describe } from './support/suite.ts';

const AS_EDITORS_SAVE = {
  'CRLF and a BOM': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'CR alone': (text) => text.replaceAll('\n', '\r'),
  'blank lines, trailing spaces and no final newline': (text) =>
    `\n${text.replaceAll('\n', ' \t\n\n')}`.trimEnd(),
};

const EVENTS =
  eventLine('a', { summary: 'é\u2028\u0085' }) + eventLine('b', { next_actions: ['x'] });
const filesAt = (step) => ({
  [batchOf('saved')]: EVENTS,
  '.handoff/config.json': '{\n"version": 1,\n"max_recent_events_in_markdown": 2\n}\n',
  '.handoffrc.yaml': 'allowSecrets:\n  - x\n',
  [HISTORY]:
    '2026-03-01 10:00  openspec-propose  change "c" created\n2026-03-01 10:01  openspec-apply-change  task 1 done: my words\n',
  'openspec/changes/c/tasks.md': ['- [ ] 1 a\n- [ ] 2 b\n', '- [x] 1 a\n- [x] 2 b\n'][step],
  'openspec/PLAN.md': `### E1 — x\n- **State**: ${['draft', 'done'][step]}\n`,
});

function resultOf(repo, save) {
  for (const step of [0, 1]) {
    for (const [path, text] of Object.entries(filesAt(step))) repo.write(path, save(text));
    repo.commit();
  }
  repo.cli('validate');
  repo.assertClean();
  return [
    repo.read('HANDOFF.md'),
    JSON.parse(repo.cli('history', '--json')).map(({ outcome }) => outcome),
  ];
}

describe('files as people save them', {
  ...Object.fromEntries(
    Object.entries(AS_EDITORS_SAVE).map(([name, save]) => [
      name,
      (sandbox) => {
        const clean = resultOf(sandbox.installed('clean'), String);
        assert.deepEqual(clean[1].slice(2), [
          'task 2 done: b (change "c")',
          'entry E1 draft → done',
        ]);
        assert.deepEqual(resultOf(sandbox.installed(), save), clean);
      },
    ]),
  ),

  'UTF-16 is named as the cause, and is never appended to'(sandbox) {
    const repo = sandbox.installed();
    for (const [path, text] of Object.entries(filesAt(0)))
      repo.write(path, Buffer.from(`\uFEFF${text}`, 'utf16le'));
    repo
      .tryCli('validate')
      .exits(
        1,
        /saved\.jsonl:1: .*UTF-16/,
        /config\.json:1: .*UTF-16/,
        /handoffrc\.yaml:1: .*UTF-16/,
      );
    for (const args of [['history'], ['log', 'spec-verify', 'PASSED']])
      repo.tryCli(...args).exits(2, /HISTORY\.md:1: .*UTF-16/);
  },

  'a history that cannot be appended to still lets the commit have its render'(sandbox) {
    const repo = sandbox.installed();
    repo.write(HISTORY, Buffer.from('\uFEFFnotes\n', 'utf16le'));
    repo.write('.handoff/HANDOFF-001.md', 'x');
    repo.record('a').exits(0, /UTF-16/);
    repo.assertSettled();
  },

  'letter case in a file name'(sandbox) {
    const repo = sandbox.installed();
    repo.write('openspec/changes/c/Tasks.MD', '- [X] 1 a\n');
    repo.record('upper', { path: '.handoff/events/UPPER.JSONL' });
    repo.assertSettled();
    assert.equal(repo.outcomes().length, 2);
  },
});
