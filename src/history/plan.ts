import { oneLine } from '../core/text.js';
import { linesOutsideFences } from './fences.js';

/** A heading of this level or a higher one ends an entry. */
const HEADING = /^#{1,3} /;
/** `### E02 — Ship it` */
const ENTRY_HEADING = /^### \**([\p{L}\p{N}]+(?:[._-]\d+)*)\**(?: ?[\u2013\u2014:-]|$)/u;
/** `- **State**: in-progress` */
const STATE_ITEM =
  /^[-*+] ?\*\*State(?:\*\* ?:|:\*\*) ?[`*_]*([\p{L}\p{N}]+(?:[_-][\p{L}\p{N}]+| progress\b)*)/iu;

/** The state of each entry of a PLAN.md, by the entry's id. */
export function parsePlan(markdown: string): Map<string, string> {
  const states = new Map<string, string>();
  let entry: string | undefined;
  for (const line of linesOutsideFences(markdown).map(oneLine)) {
    if (HEADING.test(line)) entry = ENTRY_HEADING.exec(line)?.[1]?.toUpperCase();
    if (!entry || states.has(entry)) continue;
    const state = STATE_ITEM.exec(line)?.[1];
    if (state) states.set(entry, state.toLowerCase().replace(' ', '-'));
  }
  return states;
}
