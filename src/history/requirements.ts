// The requirements that a change adds, modifies, removes or renames, which OpenSpec calls deltas.
import { linesOutsideFences } from './fences.js';

const SECTION_HEADING = /^##\s+(.+)$/;
const DELTA_TITLE = /^(added|modified|removed|renamed) requirements$/;
const REQUIREMENT_HEADING = /^###\s*Requirement:\s*\S/i;
/** - `### Requirement: Old login` */
const REQUIREMENT_BULLET = /^\s*[-*+]\s*`?###\s*Requirement:\s*\S/;
/** - FROM: `### Requirement: Login` */
const HALF_OF_RENAME = /^\s*(?:[-*+]\s*)?(FROM|TO):\s*`?###\s*Requirement:\s*\S/;

interface DeltaSection {
  operation: string;
  lines: string[];
}

/** For a path from a change's `specs/`: `auth/spec.md` is one, and `auth/notes.md` and `spec.md` are not. */
export function isSpecFile(path: string): boolean {
  const isHidden = path.split('/').some((name) => name.startsWith('.'));
  return path.endsWith('/spec.md') && !isHidden;
}

function deltaSections(lines: readonly string[]): DeltaSection[] {
  const sections: DeltaSection[] = [];
  let current: DeltaSection | undefined;
  for (const line of lines) {
    const title = SECTION_HEADING.exec(line)?.[1];
    if (title === undefined) {
      current?.lines.push(line);
      continue;
    }
    const operation = DELTA_TITLE.exec(title.trim().toLowerCase())?.[1];
    current = operation ? { operation, lines: [] } : undefined;
    if (current) sections.push(current);
  }
  return sections;
}

function countMatches(lines: readonly string[], pattern: RegExp): number {
  return lines.filter((line) => pattern.test(line)).length;
}

/** A rename is a `FROM:` line and the `TO:` line that follows it. */
function countRenames(lines: readonly string[]): number {
  const halves = lines.flatMap((line) => HALF_OF_RENAME.exec(line)?.[1] ?? []);
  return halves.filter((half, index) => half === 'FROM' && halves[index + 1] === 'TO').length;
}

function countInSection({ operation, lines }: DeltaSection): number {
  if (operation === 'renamed') return countRenames(lines);
  const headings = countMatches(lines, REQUIREMENT_HEADING);
  if (operation === 'removed') return headings + countMatches(lines, REQUIREMENT_BULLET);
  return headings;
}

/** In a draft that has no section such as `## ADDED Requirements` yet, every heading counts. */
export function countRequirements(spec: string): number {
  const lines = linesOutsideFences(spec);
  const sections = deltaSections(lines);
  if (sections.length === 0) return countMatches(lines, REQUIREMENT_HEADING);
  return sections.reduce((count, section) => count + countInSection(section), 0);
}
