// Finds secrets in a column of a Markdown table whose heading is a label.
import { labelAtEndOf, type Label } from './labels.js';
import type { Match } from './match.js';
import { matchAt, readValue } from './read-value.js';

const RULE_UNDER_HEADINGS = /\n {0,8}\| ?:?--[-:| ]{1,999}/g;
const NEXT_ROW = /\r?\n {0,8}(\|[^\r\n\0]{1,4000})/y;
const MAX_HEADINGS_LENGTH = 400;

function labelsOfColumns(text: string, ruleStart: number): (Label | undefined)[] {
  const above = text.slice(Math.max(ruleStart - MAX_HEADINGS_LENGTH, 0), ruleStart);
  const headings = above.slice(above.lastIndexOf('\n') + 1);
  // A column that is called only "Key" holds names or ids.
  return headings
    .split('|')
    .map((heading) => (/^\W*key\W*$/i.test(heading) ? undefined : labelAtEndOf(heading)));
}

function matchesInRow(row: string, rowStart: number, labels: (Label | undefined)[]): Match[] {
  const matches: Match[] = [];
  let cellStart = rowStart;
  for (const [column, cell] of row.split('|').entries()) {
    const label = labels[column];
    const value = label && readValue(cell, cell.length - cell.trimStart().length);
    if (value && !value.text.includes(' ') && label.accepts(value.text, 'stated')) {
      const start = cellStart + value.start;
      matches.push({ kind: label.kind, value: value.text, start, context: value.text });
    }
    cellStart += cell.length + 1;
  }
  return matches;
}

export function tableMatches(text: string): Match[] {
  if (!text.includes('|')) return [];
  const matches: Match[] = [];
  let position = 0;
  for (const rule of text.matchAll(RULE_UNDER_HEADINGS)) {
    if (rule.index < position) continue;
    const labels = labelsOfColumns(text, rule.index);
    if (!labels.some(Boolean)) continue;
    position = rule.index + rule[0].length;
    for (
      let row = matchAt(NEXT_ROW, text, position);
      row;
      row = matchAt(NEXT_ROW, text, position)
    ) {
      const [whole, cells = ''] = row;
      position += whole.length;
      matches.push(...matchesInRow(cells, position - cells.length, labels));
    }
  }
  return matches;
}
