import assert from 'node:assert/strict';
import fc from 'fast-check';
import { mergeEvents } from '../src/merge/events.ts';
import { mergeHistory } from '../src/merge/history.ts';
import { eventLine, runs } from './support/events.ts';
import { describe } from './support/suite.ts';

const POOL = Array.from({ length: 8 }, (_, index) => eventLine(`e${index}`));
const sidesOf = (base, ours, theirs) => ({
  base: Buffer.from(base),
  ours: Buffer.from(ours),
  theirs: Buffer.from(theirs),
});
const sortedLines = (bytes) => bytes.toString().match(/.+\n/g)?.sort() ?? [];
const stamped = (minute, text) => `2026-03-01 10:${minute}  spec-verify  ${text}\n`;

describe('three-way merges', {
  'the event merge is symmetric, loses nothing and brings nothing back'() {
    const file = fc.shuffledSubarray(POOL);
    fc.assert(
      fc.property(file, file, file, (base, ours, theirs) => {
        const expected = POOL.filter((line) =>
          base.includes(line)
            ? ours.includes(line) && theirs.includes(line)
            : ours.includes(line) || theirs.includes(line),
        );
        for (const [a, b] of [
          [ours, theirs],
          [theirs, ours],
        ]) {
          const { merged, conflicts } = mergeEvents(sidesOf(base.join(''), a.join(''), b.join('')));
          assert.deepEqual([sortedLines(merged), conflicts], [expected, []]);
        }
      }),
      runs(300),
    );
  },

  'an event keeps its bytes, and equal values are one event'() {
    const spaced = '{ "summary": "\\u00e9", "id": "x",  "n": 1.50 }';
    const { merged } = mergeEvents(
      sidesOf('', `\uFEFF${spaced}\r\n\r\n`, `{"n":1.5,"id":"x","summary":"é"}\n{torn`),
    );
    assert.equal(merged.toString(), `${spaced}\r\n{torn\r\n`);
  },

  'an edit on one side wins; two edits, or an edit against a removal, conflict'() {
    const [was, mine, other] = ['a', 'b', 'c'].map(
      (summary) => `{"id":"x","summary":"${summary}"}\n`,
    );
    assert.equal(mergeEvents(sidesOf(was, was, other)).merged.toString(), other);
    assert.equal(
      mergeEvents(sidesOf(was, mine, other), 3).merged.toString(),
      `<<< ours\n${mine}===\n${other}>>> theirs\n`,
    );
    assert.deepEqual(mergeEvents(sidesOf(was, '', other)).conflicts, ['x']);
    assert.deepEqual(
      mergeEvents(sidesOf('', '{"id":"x","n":9007199254740992}', '{"id":"x","n":9007199254740993}'))
        .conflicts,
      ['x'],
    );
  },

  'history keeps the base in place and interleaves the rest by time'() {
    const base = `# Notes\n\n${stamped(50, 'late')}| a | table |\n`;
    const merged = mergeHistory(
      sidesOf(
        base,
        `${base}${stamped(10, 'a')}  continued\n${stamped(30, 'both')}`,
        base + stamped(20, 'b') + stamped(30, 'both').repeat(2),
      ),
    );
    assert.equal(
      merged.toString(),
      `${base}${stamped(10, 'a')}  continued\n${stamped(20, 'b')}${stamped(30, 'both').repeat(2)}`,
    );
  },

  'history keeps what a side put before or between base lines, as the second step of a rebase finds it'() {
    const [a, b, c, d] = [10, 20, 30, 40].map((minute) => stamped(minute, 'x'));
    assert.equal(
      mergeHistory(sidesOf(b, a + b + c, `# Title\n${b}${d}`)).toString(),
      `# Title\n${a}${b}${c}${d}`,
    );
  },

  'history honours a removal, and keeps line endings and bytes'() {
    const [kept, removed, added] = [
      stamped(10, 'caf\xe9'),
      stamped(20, 'reverted'),
      stamped(30, 'new'),
    ];
    const latin = (text) => Buffer.from(text, 'latin1');
    const merged = mergeHistory({
      base: latin(kept + removed),
      ours: latin((kept + removed + added).replaceAll('\n', '\r\n')),
      theirs: latin(kept),
    });
    assert.equal(merged.toString('latin1'), (kept + added).replaceAll('\n', '\r\n'));
  },

  'each appended history line is there as often as on the side that has it most'() {
    const lines = fc.array(
      fc
        .tuple(fc.integer({ min: 10, max: 13 }), fc.constantFrom('a', 'b'))
        .map(([minute, text]) => stamped(minute, text)),
    );
    fc.assert(
      fc.property(lines, lines, lines, (base, ours, theirs) => {
        const merged = mergeHistory(
          sidesOf(base.join(''), [...base, ...ours].join(''), [...base, ...theirs].join('')),
        );
        assert.ok(merged.toString().startsWith(base.join('')));
        for (const line of new Set([...ours, ...theirs])) {
          const count = (list) => list.filter((each) => each === line).length;
          assert.equal(
            count(sortedLines(merged)),
            count(base) + Math.max(count(ours), count(theirs)),
          );
        }
      }),
      runs(300),
    );
  },
});
