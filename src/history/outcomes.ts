import { parseLine, type Tag } from './line.js';

const MAX_OUTCOME = 10_000;

function iterationOf(
  outcome: string | undefined,
): { current: number; maximum: number } | undefined {
  const [, current, maximum] = /^iter (\d+)\/(\d+)/i.exec(outcome ?? '') ?? [];
  return current ? { current: Number(current), maximum: Number(maximum) } : undefined;
}

/** Why an outcome that was written by hand may not follow `lines`, if it may not. */
export function outcomeFault(
  tag: Tag,
  outcome: string,
  lines: readonly string[],
): string | undefined {
  if (outcome === '') return 'the outcome is missing; see `git handoff log --help`';
  if (outcome.length > MAX_OUTCOME)
    return `the outcome is past the limit of ${MAX_OUTCOME} characters`;
  if (/^FAILED[^\p{L}\p{N}]*$/iu.test(outcome))
    return 'FAILED must name the check, as in "FAILED (lint)"';
  const iteration = tag === 'spec-loop' ? iterationOf(outcome) : undefined;
  if (!iteration) return undefined;
  const { current, maximum } = iteration;
  if (current < 1 || current > maximum)
    return `iteration ${current} is not between 1 and the maximum of ${maximum}`;
  const previous = iterationOf(
    parseLine(lines.findLast((line) => parseLine(line)?.tag === tag) ?? '')?.outcome,
  );
  return previous?.current === current && previous.maximum === maximum
    ? `iteration ${current}/${maximum} has its line already`
    : undefined;
}
