// Bundled apart, and loaded only when there is text for it.
import { lintSource } from '@secretlint/core';
import { rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Match } from './patterns.js';

type Rules = Parameters<typeof lintSource>[0]['options']['config']['rules'];

// `filter-comments` would let a `secretlint-disable` in an event switch the scan off.
const RULES = presetRules
  .filter((rule) => !rule.meta.id.endsWith('filter-comments'))
  .map((rule) => ({ id: rule.meta.id.replace(/^.*rule-/, ''), rule })) as Rules;

export async function presetMatches(text: string): Promise<Match[]> {
  // The rules pass over a token that follows a letter, which in a script without spaces is every token.
  const content = text.replace(/[\u0080-\uffff]/g, '?');
  const { messages } = await lintSource({
    source: { content, filePath: 'journal.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: RULES }, maskSecrets: true, noPhysicFilePath: true },
  });
  return messages.map(({ ruleId, range: [start, end] }) => ({ kind: ruleId, start, end }));
}
