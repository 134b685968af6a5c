import { oneLine, splitLines } from '../core/text.js';

/** The state of each entry of a PLAN.md, by the entry's id. */
export function parsePlan(markdown: string): Map<string, string> {
  const states = new Map<string, string>();
  let entry: string | undefined;
  let fence: string | undefined;
  for (const line of splitLines(markdown).map(oneLine)) {
    const marks = /^(?:`{3,}|~{3,})/.exec(line)?.[0];
    if (fence) {
      if (marks?.startsWith(fence)) fence = undefined;
    } else if (marks) {
      fence = marks;
    } else if (/^#{1,3} /.test(line)) {
      entry = /^### \**([\p{L}\p{N}]+(?:[._-]\d+)*)\**(?: ?[\u2013\u2014:-]|$)/u
        .exec(line)?.[1]
        ?.toUpperCase();
    } else if (entry && !states.has(entry)) {
      const state =
        /^[-*+] ?\*\*State(?:\*\* ?:|:\*\*) ?[`*_]*([\p{L}\p{N}]+(?:[_-][\p{L}\p{N}]+| progress\b)*)/iu.exec(
          line,
        )?.[1];
      if (state) states.set(entry, state.toLowerCase().replace(' ', '-'));
    }
  }
  return states;
}
