// Parsing every line of a long history is slow, and nearly all are plainly about something else.
import type { Need } from './needs.js';
import type { Transition } from './transition.js';

/** As the hooks write it: `task 1.2 done: … (change "add-log")`, perhaps with a package after it. */
const CLOSING_CHANGE = /\(change "([^"'`()\\\s]+)"\)(?: in package "[^"]+")?$/;
/** As the hooks write it: `change "add-log" created (2 req, 4 tasks)`. */
const OPENING_CHANGE = / {2}change "([^"'`()\\\s]+)" (?:created [^"'`]*|archived)$/;

/** The lines that have the tag of one of the transitions. */
export function linesWithTagsOf(
  transitions: readonly Transition[],
  lines: readonly string[],
): string[] {
  const tags = new Set(transitions.map(({ tag }) => tag));
  const anyTag = new RegExp([...tags].join('|'), 'i');
  return lines.filter((line) => anyTag.test(line));
}

/** Leaves out the lines that plainly name a change which none of the needs is about. */
export function withoutOtherChanges(needs: readonly Need[], lines: readonly string[]): string[] {
  const changes = new Set(needs.map(({ own }) => own.change));
  return lines.filter((line) => {
    const change = (CLOSING_CHANGE.exec(line) ?? OPENING_CHANGE.exec(line))?.[1];
    return change === undefined || changes.has(change);
  });
}
