import assert from 'node:assert/strict';
import fc from 'fast-check';
import { statementsOf } from '../src/history/statements.ts';
import { parsePlan } from '../src/history/plan.ts';
import { parseTasks } from '../src/history/tasks.ts';
import { newlyDone } from '../src/history/ticks.ts';
import { withBlock, withoutBlock } from '../src/install/blocks.ts';
import { checkConfig } from '../src/journal/config.ts';
import { parseBatch } from '../src/journal/parse.ts';
import { formatInstant, instantOf } from '../src/journal/timestamp.ts';
import { mergeEvents } from '../src/merge/events.ts';
import { mergeHistory } from '../src/merge/history.ts';
import { originOf } from '../src/render/freshness.ts';
import { handoffMarkdown } from '../src/render/markdown.ts';
import { event, eventLine, runs } from './support/events.ts';
import { journalOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

/** The sample with a few runs of bytes cut out, put in or both. */
function mutationsOf(sample) {
  const insert = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc
      .constantFrom(...'\n\r"{}[]\\:,#*- \0\uFEFF', 'null', '1e999')
      .map((text) => Buffer.from(text)),
  );
  return fc
    .array(fc.tuple(fc.nat(sample.length), fc.nat(6), insert), { maxLength: 4 })
    .map((edits) =>
      edits.reduce(
        (bytes, [at, cut, added]) =>
          Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]),
        Buffer.from(sample),
      ),
    );
}

const BATCH =
  eventLine('a', { next_actions: ['x'], files: ['f'] }) +
  eventLine('b', { resolves: ['a#next:1'], context_status: 'closed' });
const LOG =
  '2026-03-01 10:00  openspec-apply-change  task 1.2 done: x (change "c")\n2026-03-01 10:01  plan-mode  entry E1 a → b\n';

describe('fuzzing', {
  'every line of a damaged batch is an event or a finding'() {
    fc.assert(
      fc.property(mutationsOf(BATCH), (bytes) => {
        const { entries, findings } = parseBatch('x.jsonl', bytes);
        const lines = bytes
          .toString()
          .split(/\r\n?|\n/)
          .filter((line) => line.trim()).length;
        assert.equal(
          entries.length + findings.filter(({ rule }) => rule === 'invalid').length,
          bytes.subarray(0, 8).includes(0) ? 1 : lines,
        );
        assert.equal(originOf(handoffMarkdown({ ...journalOf([]), entries })), 'generated');
      }),
      runs(3000),
    );
  },

  'any JSON value in any field gives an event or a finding'() {
    fc.assert(
      fc.property(
        fc.constantFrom(
          ...Object.keys(event('x')),
          'status',
          'context_status',
          'resolves',
          'next_actions',
        ),
        fc.jsonValue(),
        (field, value) => {
          const { entries, findings } = parseBatch(
            'x.jsonl',
            Buffer.from(eventLine('x', { [field]: value })),
          );
          assert.equal(
            entries.length + findings.filter(({ rule }) => rule === 'invalid').length,
            1,
          );
          assert.ok(
            checkConfig('', { [field]: value, hooks: value, max_recent_events_in_markdown: value })
              .settings.recent >= 0,
          );
        },
      ),
      runs(1000),
    );
  },

  'merging a damaged file with an unchanged one settles'() {
    fc.assert(
      fc.property(mutationsOf(BATCH), mutationsOf(LOG), (batch, log) => {
        const { merged, conflicts } = mergeEvents({
          base: Buffer.from(BATCH),
          ours: Buffer.from(BATCH),
          theirs: batch,
        });
        assert.deepEqual(
          [mergeEvents({ base: merged, ours: merged, theirs: merged }).merged, conflicts],
          [merged, []],
        );
        assert.deepEqual(
          mergeHistory({ base: undefined, ours: log, theirs: log }),
          mergeHistory({ base: undefined, ours: log, theirs: undefined }),
        );
      }),
      runs(1500),
    );
  },

  'damaged task lists, plans and history lines still parse'() {
    fc.assert(
      fc.property(
        mutationsOf('- [x] 1.1 a\n  2. [ ] b\n* [~] a\n'),
        mutationsOf('### E1 — t\n- **State**: done\n```\n'),
        mutationsOf(LOG),
        (tasks, plan, log) => {
          assert.deepEqual(
            newlyDone(parseTasks(tasks.toString()), parseTasks(tasks.toString())),
            [],
          );
          for (const state of parsePlan(plan.toString()).values()) assert.match(state, /^\S+$/);
          for (const line of log.toString().split('\n'))
            assert.ok(
              statementsOf(line).every(
                (statement) => statement.line === line && statement.key.length > 0,
              ),
            );
        },
      ),
      runs(3000),
    );
  },

  'timestamps agree with Date'() {
    fc.assert(
      fc.property(
        fc.date({ min: new Date('1900-01-01'), max: new Date('2200-01-01'), noInvalidDate: true }),
        (date) => {
          assert.equal(instantOf(date.toISOString()), date.getTime() * 1000);
          assert.equal(
            instantOf(formatInstant(date.getTime() * 1000 + 7)),
            date.getTime() * 1000 + 7,
          );
        },
      ),
      runs(1000),
    );
  },

  "removing our block gives a user's file back byte for byte"() {
    const file = fc
      .array(fc.constantFrom('#!/bin/sh', 'npm test', '\n', '\r\n', ' ', '# note'))
      .map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(file, fc.constantFrom('top', 'end'), (text, position) => {
        const block = '# >>> handoff-hooks\nours\n# <<< handoff-hooks\n';
        assert.equal(
          withoutBlock(withBlock(withBlock(text, block, position), block, position)),
          text,
        );
      }),
      runs(500),
    );
  },
});
