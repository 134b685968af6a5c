// Reads and parses the batch files of one folder.
import { groupBy, inChunks } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import type { FolderItem, Snapshot } from '../core/snapshot.js';
import { addChecksums, checksumOf } from '../journal/entry.js';
import { parseBatch, type ParsedBatch } from '../journal/parse.js';
import { withinSchemaTimeLimit } from '../journal/schema-time-limit.js';
import { secretFindings } from '../secrets/scan.js';
import type { OwnSchema } from './own-schema.js';
import { unreadableFinding } from './read-config.js';

/** Everything besides a file's bytes that decides how it reads. */
export interface ReadingRules {
  ownSchema?: OwnSchema | undefined;
  allowSecrets?: string[] | undefined;
  /** How many of the newest events must be at hand. */
  recent: number;
}

export interface Batch extends ParsedBatch {
  name: string;
  version: string;
  checksum: number;
  /** Undefined until the file has been scanned. */
  secrets?: Finding[] | undefined;
}

interface File {
  item: FolderItem;
  path: string;
  bytes: Buffer;
  unreadable?: Finding;
}

const NOTHING: Buffer = Buffer.alloc(0);
const FILES_AT_ONCE = 128;

async function readFile(snapshot: Snapshot, folder: string, item: FolderItem): Promise<File> {
  const path = `${folder}/${item.name}`;
  try {
    return { item, path, bytes: (await snapshot.read(path)) ?? NOTHING };
  } catch (error) {
    return { item, path, bytes: NOTHING, unreadable: unreadableFinding(error) };
  }
}

async function parseFiles(
  files: readonly File[],
  rules: ReadingRules,
  scanForSecrets: boolean,
): Promise<Batch[]> {
  const ownSchema = await rules.ownSchema?.validator();
  const secrets = scanForSecrets ? await secretFindings(files, rules.allowSecrets) : [];
  const secretsByPath = groupBy(secrets, (finding) => finding.path);
  function batchOf({ item, path, bytes, unreadable }: File): Batch {
    const { entries, findings } = parseBatch(path, bytes, ownSchema);
    return {
      name: item.name,
      version: item.version,
      entries,
      findings: unreadable ? [unreadable] : findings,
      checksum: entries.map(checksumOf).reduce(addChecksums, 0),
      secrets: scanForSecrets ? (secretsByPath.get(path) ?? []) : undefined,
    };
  }
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  return withinSchemaTimeLimit(ownSchema, size, () => files.map(batchOf));
}

export async function readBatches(
  snapshot: Snapshot,
  folder: string,
  items: readonly FolderItem[],
  rules: ReadingRules,
  scanForSecrets: boolean,
): Promise<Batch[]> {
  const readChunk = (chunk: readonly FolderItem[] = []): Promise<File[]> =>
    Promise.all(chunk.map((item) => readFile(snapshot, folder, item)));
  const chunks = inChunks(items, FILES_AT_ONCE);
  const batches: Batch[] = [];
  let reading = readChunk(chunks[0]);
  for (const index of chunks.keys()) {
    const current = reading;
    // Git reads the next files while these are parsed. A failure is thrown when their turn comes.
    reading = readChunk(chunks[index + 1]);
    reading.catch(() => undefined);
    batches.push(...(await parseFiles(await current, rules, scanForSecrets)));
  }
  return batches;
}
