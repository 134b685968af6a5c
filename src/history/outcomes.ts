import { parseLine, type Tag } from './line.js';

const MAX_OUTCOME = 10_000;
/** `iter 3/25` */
const ITERATION = /^iter (\d+)\/(\d+)/i;
/** `FAILED`, `FAILED ()` */
const FAILURE_WITHOUT_CHECK = /^FAILED[^\p{L}\p{N}]*$/iu;

interface Iteration {
  current: number;
  maximum: number;
}

function iterationOf(outcome: string): Iteration | undefined {
  const [, current, maximum] = ITERATION.exec(outcome) ?? [];
  return current ? { current: Number(current), maximum: Number(maximum) } : undefined;
}

function lastIterationIn(lines: readonly string[]): Iteration | undefined {
  const last = lines.findLast((line) => parseLine(line)?.tag === 'spec-loop');
  return iterationOf(parseLine(last ?? '')?.outcome ?? '');
}

function iterationFault(
  { current, maximum }: Iteration,
  lines: readonly string[],
): string | undefined {
  if (current < 1 || current > maximum)
    return `iteration ${current} is not between 1 and the maximum of ${maximum}`;
  const previous = lastIterationIn(lines);
  const isRepeated = previous?.current === current && previous.maximum === maximum;
  return isRepeated ? `iteration ${current}/${maximum} has its line already` : undefined;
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
  if (FAILURE_WITHOUT_CHECK.test(outcome))
    return 'FAILED must name the check, as in "FAILED (lint)"';
  const iteration = tag === 'spec-loop' ? iterationOf(outcome) : undefined;
  return iteration && iterationFault(iteration, lines);
}
