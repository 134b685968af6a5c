// Bundled apart, and loaded only when there is text for it.
import { lintSource } from '@secretlint/core';
import { rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';
import { batchesOf } from './batches.js';

type Rules = Parameters<typeof lintSource>[0]['options']['config']['rules'];

export interface PresetMatch {
  /** The index of the excerpt that holds it. */
  index: number;
  kind: string;
  value: string;
  start: number;
}

// `filter-comments` would let a `secretlint-disable` in an event switch the scan off.
const RULES = presetRules
  .filter((rule) => !rule.meta.id.endsWith('filter-comments'))
  .map((rule) => ({ id: rule.meta.id.replace(/^.*rule-/, ''), rule })) as Rules;

/** Small, because secretlint compares each of a call's findings with every other. */
const CHARACTERS_A_CALL = 2 ** 13;

export async function presetMatches(excerpts: readonly string[]): Promise<PresetMatch[]> {
  const matches: PresetMatch[] = [];
  for (const { content, locate } of batchesOf(excerpts, CHARACTERS_A_CALL)) {
    const { messages } = await lintSource({
      source: { content, filePath: 'journal.txt', ext: '.txt', contentType: 'text' },
      options: { config: { rules: RULES }, maskSecrets: true, noPhysicFilePath: true },
    });
    for (const { ruleId, range } of messages)
      matches.push({ ...locate(range[0]), kind: ruleId, value: content.slice(...range) });
  }
  return matches;
}
