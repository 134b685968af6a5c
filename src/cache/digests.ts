import type { Finding } from '../core/findings.js';
import type { Condensed } from '../journal/condense.js';
import type { Cache } from './cache.js';
import { fromRow, type Row, toRow } from './rows.js';

/** What a warm run reads in place of a folder's batch files. */
export interface Digest extends Condensed {
  folder: string;
  version: string;
  rules: string;
  subfolders: string[];
  /** The key of every event's id. */
  keys: string;
  checksum: number;
  findings: Finding[];
  /** Undefined until every file has been scanned. */
  secrets?: Finding[] | undefined;
}

/** Up to this many entries and findings, opening a file costs more than parsing the digest. */
const SMALL = 16;

function isSmall({ entries, findings, keys }: Digest): boolean {
  return entries.length + findings.length <= SMALL && keys.length < 1024;
}

/** The cached digests under one root: the small ones together in one file, and each large one in its own, so that a change rewrites little. */
export class DigestStore {
  private readonly small: Map<string, Digest>;
  private hasChanged = false;

  constructor(
    private readonly cache: Cache,
    private readonly slot: string,
    private readonly root: string,
  ) {
    this.small = new Map(
      cache.read<Digest[]>(`digests ${slot} ${root}`)?.map((digest) => [digest.folder, digest]),
    );
  }

  get(folder: string): Digest | undefined {
    return this.small.get(folder) ?? this.large(folder);
  }

  set(digest: Digest): void {
    if (isSmall(digest)) {
      this.small.set(digest.folder, digest);
      this.hasChanged = true;
      return;
    }
    this.cache.write(`digest ${this.slot} ${digest.folder}`, {
      ...digest,
      entries: digest.entries.map(toRow),
    });
    const wasSmall = this.small.delete(digest.folder);
    this.hasChanged ||= wasSmall;
  }

  save(): void {
    if (this.hasChanged)
      this.cache.write(`digests ${this.slot} ${this.root}`, [...this.small.values()]);
  }

  private large(folder: string): Digest | undefined {
    const stored = this.cache.read<Omit<Digest, 'entries'> & { entries: Row[] }>(
      `digest ${this.slot} ${folder}`,
    );
    return stored && { ...stored, entries: stored.entries.map(fromRow) };
  }
}
