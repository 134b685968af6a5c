// Bundled apart, and loaded only when there is text to scan.
import { lintSource } from '@secretlint/core';
import { creator as patternRule } from '@secretlint/secretlint-rule-pattern';
import { rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';
import { EXTRA_PATTERNS } from './patterns.js';

export interface Match {
  kind: string;
  start: number;
  end: number;
}

type Rules = Parameters<typeof lintSource>[0]['options']['config']['rules'];

const RULES = [
  // The preset's one filter would let a `secretlint-disable` in an event switch the scan off.
  ...presetRules.filter((rule) => rule.meta.type === 'scanner').map((rule) => ({ id: rule.meta.id.replace(/^.*rule-/, ''), rule })),
  ...EXTRA_PATTERNS.map(({ name, pattern }) => ({ id: name, rule: patternRule, options: { patterns: [{ name, patterns: [pattern] }] } })),
] as Rules;

export async function findMatches(content: string): Promise<Match[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'journal.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: RULES }, maskSecrets: true, noPhysicFilePath: true },
  });
  return messages.map(({ ruleId, range: [start, end] }) => ({ kind: ruleId, start, end }));
}
