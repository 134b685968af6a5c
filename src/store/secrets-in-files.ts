import { mapInChunks } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { JOURNAL_GUIDE } from '../render/guides.js';
import { secretFindings } from '../secrets/scan.js';

const GUIDE = Buffer.from(JOURNAL_GUIDE);

export async function secretsInFiles(
  snapshot: Snapshot,
  paths: readonly string[],
  allowed: readonly string[] | undefined,
): Promise<Finding[]> {
  const files = await mapInChunks(paths, 256, async (path) => {
    const bytes = await snapshot.read(path).catch(ignoreUnreadable);
    // Our own guide talks of secrets, which makes it slow to scan, and is in every journal.
    return bytes && !bytes.equals(GUIDE) ? [{ path, bytes }] : [];
  });
  return secretFindings(files.flat(), allowed);
}
