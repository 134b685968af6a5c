import { mapInChunks } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { secretFindings } from '../secrets/scan.js';

export async function secretsInFiles(
  snapshot: Snapshot,
  paths: readonly string[],
  allowed: readonly string[] | undefined,
): Promise<Finding[]> {
  const files = await mapInChunks(paths, 256, async (path) => {
    const bytes = await snapshot.read(path).catch(ignoreUnreadable);
    return bytes ? [{ path, bytes }] : [];
  });
  return secretFindings(files.flat(), allowed);
}
