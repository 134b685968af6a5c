import type { Finding, Verdict } from '../core/findings.js';
import { oneLine, plural, shorten } from '../core/text.js';
import { painterFor, write } from './output.js';

const MAX_MESSAGE = 600;
/** Inherited warnings come back with every commit, so hooks show only the first few. */
const WARNINGS_IN_PASSING = 5;

function placeOf({ path, line }: Finding): string {
  return `${oneLine(path)}:${line}:`;
}

function messageOf({ message }: Finding): string {
  return shorten(oneLine(message), MAX_MESSAGE);
}

/** On stdout the findings are the result and all are shown; on stderr they accompany other work. */
export async function printVerdict(
  stream: 'stdout' | 'stderr',
  { errors, warnings }: Verdict,
): Promise<void> {
  if (errors.length + warnings.length === 0) return;
  const paint = await painterFor(stream);
  const shown = stream === 'stdout' ? warnings : warnings.slice(0, WARNINGS_IN_PASSING);
  const lines = [
    ...shown.map(
      (finding) =>
        `${paint(placeOf(finding))} ${paint('warning:', 'yellow')} ${paint(messageOf(finding))}`,
    ),
    ...(shown.length < warnings.length
      ? [
          paint(
            `and ${plural(warnings.length - shown.length, 'more warning')}: \`git handoff validate\` lists them`,
          ),
        ]
      : []),
    ...errors.map((finding) => `${paint(placeOf(finding), 'red')} ${paint(messageOf(finding))}`),
  ];
  write(stream, `${lines.join('\n')}\n`);
}

export function warn(warnings: Finding[]): Promise<void> {
  return printVerdict('stderr', { errors: [], warnings });
}

/** GitHub workflow commands. Users' text is escaped so that it can end no command and start none. */
export function printAnnotations({ errors, warnings }: Verdict): void {
  const data = (text: string): string => text.replaceAll('%', '%25').replaceAll('##[', '## [');
  const property = (text: string): string =>
    data(oneLine(text)).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const annotation =
    (level: string) =>
    (finding: Finding): string =>
      `::${level} file=${property(finding.path)},line=${finding.line}::${data(`${placeOf(finding)} ${messageOf(finding)}`)}\n`;
  write(
    'stdout',
    [...warnings.map(annotation('warning')), ...errors.map(annotation('error'))].join(''),
  );
}

export function tally({ errors, warnings }: Verdict): string {
  return `${plural(errors.length, 'fault')}, ${plural(warnings.length, 'warning')}`;
}
