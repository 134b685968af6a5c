import { describeProblem, type Finding, placeOf, type Verdict } from '../core/findings.js';
import { oneLine, plural, shorten } from '../core/text.js';
import { advice, painterFor, write } from './output.js';

const MAX_MESSAGE = 400;
/** Inherited warnings come back with every commit, so hooks show only the first few. */
const WARNINGS_IN_PASSING = 5;

function prefixOf(finding: Finding): string {
  return `${oneLine(placeOf(finding))}:`;
}

function textOf({ message, fix }: Finding): string {
  return advice(describeProblem({ message: shorten(oneLine(message), MAX_MESSAGE), fix }));
}

/** On stdout the findings are the result and all are shown; on stderr they accompany other work. */
export function printVerdict(stream: 'stdout' | 'stderr', { errors, warnings }: Verdict): void {
  if (errors.length + warnings.length === 0) return;
  const paint = painterFor(stream);
  const shown = stream === 'stdout' ? warnings : warnings.slice(0, WARNINGS_IN_PASSING);
  const lines = shown.map(
    (finding) =>
      `${paint(prefixOf(finding))} ${paint('warning:', 'yellow')} ${paint(textOf(finding))}`,
  );
  const more = warnings.length - shown.length;
  if (more > 0)
    lines.push(
      paint(advice(`and ${plural(more, 'more warning')}: \`git handoff validate\` lists them`)),
    );
  for (const finding of errors)
    lines.push(`${paint(prefixOf(finding), 'red')} ${paint(textOf(finding))}`);
  write(stream, `${lines.join('\n')}\n`);
}

export function warn(warnings: readonly Finding[]): void {
  printVerdict('stderr', { errors: [], warnings: [...warnings] });
}

/** A GitHub workflow command. Users' text is escaped so that it can end no command and start none. */
function annotation(level: 'warning' | 'error', finding: Finding): string {
  const escape = (text: string): string => text.replaceAll('%', '%25').replaceAll('##[', '## [');
  const file = escape(oneLine(finding.path)).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const text = escape(`${prefixOf(finding)} ${textOf(finding)}`);
  return `::${level} file=${file},line=${finding.line}::${text}\n`;
}

export function printAnnotations({ errors, warnings }: Verdict): void {
  write('stdout', warnings.map((finding) => annotation('warning', finding)).join(''));
  write('stdout', errors.map((finding) => annotation('error', finding)).join(''));
}

export function tally({ errors, warnings }: Verdict): string {
  return `${plural(errors.length, 'fault')}, ${plural(warnings.length, 'warning')}`;
}
