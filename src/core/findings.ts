import { countBy } from './collections.js';

export type Rule =
  | 'invalid'
  | 'unknown-reference'
  | 'duplicate'
  | 'advice'
  | 'secret'
  | 'rewritten'
  | 'stale'
  | 'trunk';

export interface Finding {
  rule: Rule;
  path: string;
  line: number;
  message: string;
  /** What is at fault, wherever it stands, so that one fault is recognised in two revisions. */
  subject?: string;
}

/** Findings sorted into those that stop an action and those that only warn. */
export interface Verdict {
  errors: Finding[];
  warnings: Finding[];
}

export function isInvalid(finding: Finding): boolean {
  return finding.rule === 'invalid';
}

export function verdictOf(
  findings: readonly Finding[],
  blocks: (finding: Finding) => boolean,
): Verdict {
  const sorted = findings.toSorted((a, b) =>
    a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1,
  );
  return { errors: sorted.filter(blocks), warnings: sorted.filter((finding) => !blocks(finding)) };
}

/** The findings that the earlier revisions do not account for. */
export function introduced(
  findings: readonly Finding[],
  earlier: readonly Finding[],
): Set<Finding> {
  const identity = (finding: Finding): string =>
    `${finding.rule} ${finding.subject ?? `${finding.path} ${finding.message}`}`;
  const inherited = countBy(earlier, identity);
  return new Set(
    findings.filter((finding) => {
      const left = inherited.get(identity(finding)) ?? 0;
      inherited.set(identity(finding), left - 1);
      return left <= 0;
    }),
  );
}
