import { groupBy } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { isBatch } from '../core/layout.js';
import { symbolicLink } from '../core/limits.js';
import type { Item, Snapshot } from '../core/snapshot.js';
import { condense, type Condensed } from '../journal/condense.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import { addChecksums, checksumOf, type Entry } from '../journal/entry.js';
import { parseBatch, type ParsedBatch } from '../journal/parse.js';
import { Cache } from '../repo/cache.js';
import type { Repository } from '../repo/repository.js';
import { secretFindings } from '../secrets/scan.js';
import { unreadableFinding } from './config.js';
import type { OwnSchema } from './own-schema.js';

/** Everything besides a file's bytes that decides how it reads. */
export interface ReadingRules {
  ownSchema?: OwnSchema | undefined;
  allowSecrets?: string[] | undefined;
  /** How many of the newest events must be at hand. */
  recent: number;
}

interface Batch extends ParsedBatch {
  name: string;
  version: string;
  checksum: number;
  /** Undefined until the file has been scanned. */
  secrets?: Finding[] | undefined;
}

/** What a warm run reads in place of a folder's batch files. */
export interface Digest extends Condensed {
  folder: string;
  version: string;
  rules: string;
  subfolders: string[];
  /** Every event's id, each followed by a space: one string parses many times faster than a list. */
  ids: string;
  checksum: number;
  findings: Finding[];
  /** Undefined until every file has been scanned. */
  secrets?: Finding[] | undefined;
}

const FILES_AT_ONCE = 512;

/** Reads folders of batch files through two caches: a digest for an unchanged folder, and parsed batches for the unchanged files of a changed one. */
export class FolderReader {
  private readonly cache: Cache;
  private readonly rulesKey: string;
  /** Look-ups by id read with the stock rules, and must not evict what a repository's own rules read. */
  private readonly slot: string;

  constructor(private readonly repo: Repository, private readonly snapshot: Snapshot, private readonly rules: ReadingRules) {
    this.cache = new Cache(repo, snapshot.family);
    this.rulesKey = JSON.stringify([rules.ownSchema?.hash, rules.allowSecrets, rules.recent]);
    this.slot = rules.ownSchema || rules.allowSecrets || rules.recent !== DEFAULT_RECENT ? 'own' : 'stock';
  }

  /** The digests of `folder` and every folder below it, in path order. */
  async digests(folder: string, scanForSecrets = false): Promise<Digest[]> {
    const version = await this.snapshot.version(folder);
    if (version === undefined) return [];
    let digest = this.cache.read<Digest>(`digest ${this.slot} ${folder}`);
    if (digest?.version !== version || digest.rules !== this.rulesKey || (scanForSecrets && !digest.secrets)) {
      digest = await this.digest(folder, version, scanForSecrets);
      this.cache.write(`digest ${this.slot} ${folder}`, digest);
    }
    const digests = [digest];
    for (const name of digest.subfolders) digests.push(...await this.digests(`${folder}/${name}`, scanForSecrets));
    return digests;
  }

  /** Every entry of one folder, as parsed. */
  async entries(folder: string): Promise<Entry[]> {
    return (await this.batches(folder, await this.snapshot.list(folder), false)).flatMap((batch) => batch.entries);
  }

  private async digest(folder: string, version: string, scanForSecrets: boolean): Promise<Digest> {
    this.repo.listener.progress(`reading ${folder}`);
    const items = await this.snapshot.list(folder);
    const batches = await this.batches(folder, items, scanForSecrets);
    const entries = batches.flatMap((batch) => batch.entries);
    const links = items.filter((item) => item.kind === 'link').map(({ name }) => unreadableFinding(symbolicLink(`${folder}/${name}`)));
    return {
      folder,
      version,
      rules: this.rulesKey,
      subfolders: items.filter((item) => item.kind === 'folder').map((item) => item.name).sort(),
      ids: entries.map((entry) => `${entry.id} `).join(''),
      checksum: batches.map((batch) => batch.checksum).reduce(addChecksums, 0),
      findings: [...links, ...batches.flatMap((batch) => batch.findings)],
      secrets: batches.every((batch) => batch.secrets) ? batches.flatMap((batch) => batch.secrets ?? []) : undefined,
      ...condense(entries, this.rules.recent),
    };
  }

  private async batches(folder: string, items: readonly Item[], scanForSecrets: boolean): Promise<Batch[]> {
    const files = items.filter(({ kind, name }) => kind === 'file' && isBatch(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
    if (files.length === 0) return [];
    const cached = this.cache.read<{ rules: string; batches: Batch[] }>(`batches ${this.slot} ${folder}`);
    const known = new Map(cached?.rules === this.rulesKey ? cached.batches.map((batch) => [batch.name, batch]) : []);
    const stale = files.filter(({ name, version }) => known.get(name)?.version !== version || (scanForSecrets && !known.get(name)?.secrets));
    for (let start = 0; start < stale.length; start += FILES_AT_ONCE) {
      for (const batch of await this.parse(folder, stale.slice(start, start + FILES_AT_ONCE), scanForSecrets)) known.set(batch.name, batch);
    }
    const batches = files.flatMap(({ name }) => known.get(name) ?? []);
    if (stale.length > 0 || known.size > files.length) this.cache.write(`batches ${this.slot} ${folder}`, { rules: this.rulesKey, batches });
    return batches;
  }

  private async parse(folder: string, items: readonly Item[], scanForSecrets: boolean): Promise<Batch[]> {
    const files = await Promise.all(items.map(async ({ name, version }) => {
      const path = `${folder}/${name}`;
      const read = await this.snapshot.read(path).catch(unreadableFinding) ?? Buffer.alloc(0);
      return Buffer.isBuffer(read) ? { name, version, path, bytes: read } : { name, version, path, bytes: Buffer.alloc(0), unreadable: read };
    }));
    const ownSchema = await this.rules.ownSchema?.validator();
    const secrets = scanForSecrets ? groupBy(await secretFindings(files, this.rules.allowSecrets), (finding) => finding.path) : undefined;
    return files.map(({ name, version, path, bytes, unreadable }) => {
      const { entries, findings } = parseBatch(path, bytes, ownSchema);
      const checksum = entries.map(checksumOf).reduce(addChecksums, 0);
      return { name, version, entries, findings: unreadable ? [unreadable] : findings, checksum, secrets: secrets && (secrets.get(path) ?? []) };
    });
  }
}
