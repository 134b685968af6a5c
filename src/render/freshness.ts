import type { CondensedJournal } from '../journal/journal.js';
import { helperRenderMatches, isHelperRender } from './helper-render.js';
import { readMarker } from './marker.js';

/** Who wrote a HANDOFF.md. `edited` is a generated file that someone has changed since. */
export type Origin = 'none' | 'generated' | 'helper' | 'edited' | 'hand-written';

export function originOf(text: string): Origin {
  if (text.trim() === '') return 'none';
  const marker = readMarker(text);
  if (marker) return marker.intact ? 'generated' : 'edited';
  return isHelperRender(text) ? 'helper' : 'hand-written';
}

/** Fresh means rendered from this journal, by any version of either tool, and not edited since. */
export function isFresh(text: string, journal: CondensedJournal): boolean {
  const marker = readMarker(text);
  if (marker) return marker.intact && marker.fingerprint === journal.fingerprint;
  return isHelperRender(text) && helperRenderMatches(text, journal);
}
