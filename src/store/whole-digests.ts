import type { Digest } from '../cache/digests.js';
import { fromRow, type Row, toRow } from '../cache/rows.js';
import type { OpenedJournal } from './read-journal.js';

/**
 * The same journal with every entry of each folder in its digest, so that assembling it leaves none out.
 * They are cached by folder: asking the reader each time would look at every file once more.
 */
export async function withWholeDigests(opened: OpenedJournal): Promise<OpenedJournal> {
  const { reader } = opened;
  const digests: Digest[] = [];
  for (const digest of opened.digests) {
    const json = await reader.derivedText('entries', digest, async () => {
      const entries = await reader.entries(digest.folder);
      return JSON.stringify(entries.map(toRow));
    });
    const entries = (JSON.parse(json) as Row[]).map(fromRow);
    digests.push({ ...digest, entries, omittedValidations: 0 });
  }
  return { ...opened, digests };
}
