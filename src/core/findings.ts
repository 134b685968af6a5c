import { subtract } from './collections.js';
import { compareText } from './text.js';

export type Rule =
  | 'invalid'
  | 'unknown-reference'
  | 'duplicate'
  | 'advice'
  | 'secret'
  | 'rewritten'
  | 'stale'
  | 'trunk';

export interface Problem {
  /** What is wrong. */
  message: string;
  /** What to do about it. */
  fix: string;
}

/** A problem at one line of one file. */
export interface Finding extends Problem {
  rule: Rule;
  path: string;
  line: number;
  /** What is at fault, wherever it stands, so that one fault is recognised in two revisions. */
  subject?: string;
}

/** Findings sorted into those that stop an action and those that only warn. */
export interface Verdict {
  errors: Finding[];
  warnings: Finding[];
}

export function describeProblem({ message, fix }: Problem): string {
  return `${message}; ${fix}`;
}

export function placeOf({ path, line }: Pick<Finding, 'path' | 'line'>): string {
  return `${path}:${line}`;
}

export function describeFinding(finding: Finding): string {
  return `${placeOf(finding)}: ${describeProblem(finding)}`;
}

export function isInvalid(finding: Finding): boolean {
  return finding.rule === 'invalid';
}

function byPlace(a: Finding, b: Finding): number {
  return compareText(a.path, b.path) || a.line - b.line;
}

export function verdictOf(
  findings: readonly Finding[],
  blocks: (finding: Finding) => boolean,
): Verdict {
  const sorted = findings.toSorted(byPlace);
  return { errors: sorted.filter(blocks), warnings: sorted.filter((finding) => !blocks(finding)) };
}

export function combineVerdicts(verdicts: readonly Verdict[]): Verdict {
  return {
    errors: verdicts.flatMap(({ errors }) => errors),
    warnings: verdicts.flatMap(({ warnings }) => warnings),
  };
}

function identityOf({ rule, subject, path, message }: Finding): string {
  return `${rule} ${subject ?? `${path} ${message}`}`;
}

/** The findings that the earlier revisions do not account for. */
export function introduced(
  findings: readonly Finding[],
  earlier: readonly Finding[],
): Set<Finding> {
  return new Set(subtract(findings, earlier, identityOf));
}
