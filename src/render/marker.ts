import { hashOf } from '../core/hash.js';

const MARKER = /^<!-- handoff-hooks journal=([0-9a-f]+) text=([0-9a-f]+) -->/m;

/** White space is left out, so line endings and rewrapping do not count as edits. */
function textHash(withoutMarker: string): string {
  return hashOf(withoutMarker.replace(/\s+/g, ''), 12);
}

/** The whole file: the title, a marker that names the journal and seals the text, and `body`. */
export function withMarker(fingerprint: string, body: string): string {
  const title = '# Handoff\n\n';
  return `${title}<!-- handoff-hooks journal=${fingerprint} text=${textHash(title + body)} -->\n\n${body}\n`;
}

export function readMarker(text: string): { fingerprint: string; intact: boolean } | undefined {
  const [marker, fingerprint, sealed] = MARKER.exec(text) ?? [];
  return marker && fingerprint
    ? { fingerprint, intact: sealed === textHash(text.replace(marker, '')) }
    : undefined;
}
