import assert from 'node:assert/strict';
import fc from 'fast-check';
import { format } from 'prettier';
import { parsers } from 'prettier/plugins/markdown';
import { isFresh, originOf } from '../src/render/freshness.ts';
import { handoffMarkdown } from '../src/render/markdown.ts';
import { refsIn } from './support/checkout.ts';
import { event, runs } from './support/events.ts';
import { journalOf } from './support/pure.ts';
import { describe } from './support/suite.ts';

const PIECES = [
  ...'*_`~[]()<>!#|&$\\-+=:.@/{}"% \n\t\u001b\u202e',
  'a',
  'é',
  '日本',
  '1.',
  '-->',
  '<!-- handoff-ref: forged -->',
  '\n## Decisions\n',
  '<img src=x>',
  '&amp;',
  '[x](y)',
  'https://example.invalid/a_b',
  'www.example.invalid',
  'me@example.invalid',
  '{{',
  '😀',
  '__',
  '  \n',
];
const hostileText = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join(''))
  .filter((text) => text.trim());

function nodeTypes(node) {
  return [node.type, ...(node.children ?? []).flatMap(nodeTypes)];
}

describe('HANDOFF.md', {
  async 'any text stays text, and Prettier leaves the file alone'() {
    await fc.assert(
      fc.asyncProperty(hostileText, hostileText, async (text, name) => {
        const markdown = handoffMarkdown(
          journalOf([
            event('a', {
              summary: text,
              next_actions: [text],
              files: [name],
              agent: { name },
              git: { branch: name },
            }),
            event('b', { type: name }),
          ]),
        );
        assert.deepEqual(refsIn(markdown), ['a', 'a#next:1']);
        const types = nodeTypes(await parsers.markdown.parse(markdown, {}));
        const count = (type) => types.filter((each) => each === type).length;
        assert.deepEqual([count('heading'), count('html')], [9, 3]);
        assert.deepEqual(
          types.filter(
            (type) =>
              !/^(?:root|heading|html|paragraph|text|list|listItem|strong|inlineCode)$/.test(type),
          ),
          [],
        );
        assert.doesNotMatch(markdown, /[^\P{Cc}\n]|\u202e/u);
        assert.equal(await format(markdown, { parser: 'markdown' }), markdown);
      }),
      runs(400),
    );
  },

  'the sections stand in their fixed order'() {
    assert.deepEqual(handoffMarkdown(journalOf([])).match(/^#.*/gm), [
      '# Handoff',
      '## Latest state by active branch / worktree',
      '## Active work',
      '## Decisions',
      '## Blockers / risks',
      '## Validation status',
      '## Next actions',
      '## Recently changed / important files',
      '## Recent event journal',
    ]);
  },

  'the overview leads with a real blocker and its action, and a closed event says so'() {
    const markdown = handoffMarkdown(
      journalOf([
        event('real', { next_actions: ['unlock it'] }),
        event('q', { type: 'question', next_actions: ['tidy up'] }),
        event('past', { status: 'done' }),
      ]),
    );
    assert.match(
      markdown,
      /Blocked:\*\* about real \(1 blocker, 1 question below\)\n- \*\*Next:\*\* unlock it \(2 actions below\)/,
    );
    assert.match(markdown, /\*\*blocker\*\*, closed: about past/);
  },

  'a capped section says how many more there are, and hidden blockers are counted'() {
    const closed = [
      event('hidden', { git: { branch: 'x' } }),
      event('close', { type: 'status', git: { branch: 'x' }, context_status: 'closed' }),
    ];
    const markdown = handoffMarkdown(
      journalOf([...closed, ...Array.from({ length: 57 }, (_, index) => event(`b${index}`))]),
    );
    assert.equal(refsIn(markdown).length, 50);
    assert.match(markdown, /^7 more: `git handoff status --json`/m);
    assert.match(markdown, /hide 1 unresolved blocker: `git handoff status --hidden`/);
    assert.match(markdown, /^39 more: `git handoff tail --limit 59`/m);
  },

  'fresh means the same journal and no edit, whatever the line endings or the limit'() {
    const journal = journalOf([event('a'), event('b')]);
    const markdown = handoffMarkdown(journal);
    for (const text of [
      markdown,
      markdown.replaceAll('\n', '\r\n'),
      `${markdown}\n\n`,
      handoffMarkdown(journal, 1),
    ])
      assert.ok(isFresh(text, journal));
    assert.ok(!isFresh(markdown, { ...journal, fingerprint: '1' }));
    assert.ok(!isFresh(`${markdown}a note`, journal));
    assert.deepEqual([markdown, `${markdown}a note`, '# Handoff\n\nmine', '\n'].map(originOf), [
      'generated',
      'edited',
      'hand-written',
      'none',
    ]);
  },

  'the overview never says that nothing is open when work is held or hidden'() {
    const held = [
      event('job', { type: 'todo' }),
      event('mine', { type: 'status', claim: { takes: 'job' } }),
    ];
    assert.match(handoffMarkdown(journalOf(held)), /Next:\*\* all is held \(1 todo below\)/);
    const hidden = [
      event('left', { git: { branch: 'x' } }),
      event('close', { type: 'status', git: { branch: 'x' }, context_status: 'closed' }),
    ];
    assert.match(handoffMarkdown(journalOf(hidden)), /Blocked:\*\* nothing on an open branch/);
  },

  'code in backticks reads as code, and colour codes are dropped'() {
    const summary = 'Call `put_chunk(<id>)` \u001b[31mnow\u001b[0m';
    const markdown = handoffMarkdown(journalOf([event('a', { summary })]));
    assert.ok(markdown.includes('Call `put_chunk(<id>)` now'));
  },
});
