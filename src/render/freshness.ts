import { splitLines } from '../core/text.js';
import { type Entry, newest } from '../journal/entry.js';
import type { CondensedJournal } from '../journal/journal.js';
import { reduceState } from '../journal/state.js';
import { readMarker } from './marker.js';
import { FILES_TITLE, RECENT_TITLE, TITLES } from './sections.js';

/** Who wrote a HANDOFF.md. `edited` is a generated file that someone has changed since. */
export type Origin = 'none' | 'generated' | 'helper' | 'edited' | 'hand-written';

const HELPER_BLOCKERS = 8;
const HELPER_NOTICE = '> Generated from `.handoff/events/';

export function originOf(text: string): Origin {
  if (text.trim() === '') return 'none';
  const marker = readMarker(text);
  if (marker) return marker.intact ? 'generated' : 'edited';
  const lines = splitLines(text).filter((line) => line.trim() !== '');
  return lines[1]?.startsWith(HELPER_NOTICE) ? 'helper' : 'hand-written';
}

/** The helper seals nothing, so a line that its layout does not produce is the only sign of an edit. */
export function helperRenderLooksEdited(text: string): boolean {
  const headings = new Set([
    '# Handoff',
    ...[...Object.values(TITLES), FILES_TITLE, RECENT_TITLE].map((title) => `## ${title}`),
  ]);
  return splitLines(text).some(
    (line) => !headings.has(line) && !/^(?:\s*$|>|\s*- (?:`|No)|.*<!-- handoff-ref: )/.test(line),
  );
}

function bulletsUnder(text: string, title: string): string[] {
  const section = text.split(/^## /m).find((part) => part.startsWith(title)) ?? '';
  return splitLines(section).filter((line) => line.startsWith('- '));
}

/** Only the summary's first plain words are compared, because the helper escapes and shortens the rest. */
function describes(line: string | undefined, entry: Entry): boolean {
  const opening =
    /^[\p{L}\p{N}]*(?: [\p{L}\p{N}]+){0,7}/u.exec(entry.summary)?.[0].slice(0, 60) ?? '';
  return line !== undefined && line.includes(entry.ts) && line.includes(opening);
}

function helperRenderMatches(text: string, journal: CondensedJournal): boolean {
  const recent = newest(journal.keptEntries, journal.settings.recent);
  const listed = bulletsUnder(text, RECENT_TITLE).filter((line) => /^- `\d/.test(line));
  const blockers = reduceState(journal.keptEntries)
    .blockers.slice(0, HELPER_BLOCKERS)
    .map((item) => item.ref);
  const listedBlockers = bulletsUnder(text, TITLES.blockers).flatMap(
    (line) => /<!-- handoff-ref: (\S+) -->\s*$/.exec(line)?.[1] ?? [],
  );
  return (
    listed.length === recent.length &&
    recent.every((entry, index) => describes(listed[index], entry)) &&
    listedBlockers.sort().join() === blockers.sort().join()
  );
}

/** Fresh means rendered from this journal, by any version of either tool, and not edited since. */
export function isFresh(text: string, journal: CondensedJournal): boolean {
  const marker = readMarker(text);
  if (marker) return marker.intact && marker.fingerprint === journal.fingerprint;
  return originOf(text) === 'helper' && helperRenderMatches(text, journal);
}
