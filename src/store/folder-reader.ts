import { groupBy } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { isBatch } from '../core/layout.js';
import { symbolicLink } from '../core/limits.js';
import { type FolderItem, type Snapshot, UNSTORED } from '../core/snapshot.js';
import { condense } from '../journal/condense.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import { addChecksums, checksumOf, type Entry } from '../journal/entry.js';
import { packKeys } from '../cache/id-keys.js';
import { parseBatch, type ParsedBatch } from '../journal/parse.js';
import { Cache } from '../cache/cache.js';
import type { Repository } from '../repo/repository.js';
import { secretFindings } from '../secrets/scan.js';
import { unreadableFinding } from './read-config.js';
import { type Digest, DigestStore } from '../cache/digests.js';
import type { OwnSchema } from './own-schema.js';
import { secretsInFiles } from './secrets-in-files.js';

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

interface BatchOptions {
  scanForSecrets: boolean;
  /** Cache the parsed batches. */
  keep: boolean;
}

interface File {
  name: string;
  version: string;
  path: string;
  bytes: Buffer;
  unreadable?: Finding;
}

const NOTHING: Buffer = Buffer.alloc(0);
const FILES_AT_ONCE = 128;

function summarize(
  folder: string,
  items: readonly FolderItem[],
  batches: readonly Batch[],
): Pick<Digest, 'subfolders' | 'keys' | 'checksum' | 'findings' | 'secrets'> {
  const links = items
    .filter((item) => item.kind === 'link')
    .map(({ name }) => unreadableFinding(symbolicLink(`${folder}/${name}`)));
  return {
    subfolders: items
      .filter((item) => item.kind === 'folder')
      .map((item) => item.name)
      .sort(),
    keys: packKeys(batches.flatMap((batch) => batch.entries.map((entry) => entry.id))),
    checksum: batches.map((batch) => batch.checksum).reduce(addChecksums, 0),
    findings: [...links, ...batches.flatMap((batch) => batch.findings)],
    secrets: batches.every((batch) => batch.secrets)
      ? batches.flatMap((batch) => batch.secrets ?? [])
      : undefined,
  };
}

/**
 * Reads folders of batch files through two caches: a digest stands in for an unchanged folder, and parsed batches for the
 * unchanged files of a changed one. Batches are large, so they are kept only for a folder that has changed or is needed whole.
 */
export class FolderReader {
  private readonly cache: Cache;
  private readonly rulesKey: string;
  /** Look-ups by id read with the stock rules, and must not evict what a repository's own rules read. */
  private readonly slot: string;
  private readonly held = new Map<string, Entry[]>();

  /** With `needsEntries`, what is parsed for a digest is held for `entries`. */
  constructor(
    private readonly repo: Repository,
    private readonly snapshot: Snapshot,
    private readonly rules: ReadingRules,
    private readonly needsEntries = false,
  ) {
    this.cache = new Cache(repo, snapshot.family);
    this.rulesKey = JSON.stringify([rules.ownSchema?.hash, rules.allowSecrets, rules.recent]);
    this.slot =
      rules.ownSchema || rules.allowSecrets || rules.recent !== DEFAULT_RECENT ? 'own' : 'stock';
  }

  /** The digests of `root` and every folder below it, in path order. */
  async digests(root: string, scanForSecrets = false): Promise<Digest[]> {
    const store = new DigestStore(this.cache, this.slot, root);
    const digests: Digest[] = [];
    for (const waiting = [root]; waiting.length > 0;) {
      const folder = waiting.pop() as string;
      const version = await this.snapshot.version(folder);
      if (version === undefined) continue;
      let digest = store.get(folder);
      if (
        digest?.version !== version ||
        digest.rules !== this.rulesKey ||
        (scanForSecrets && !digest.secrets)
      ) {
        const isStored = !version.startsWith(UNSTORED);
        digest = await this.digest(folder, version, {
          scanForSecrets,
          keep: isStored && (digest !== undefined || this.needsEntries),
        });
        if (isStored) store.set(digest);
      }
      digests.push(digest);
      for (const name of digest.subfolders.toReversed()) waiting.push(`${folder}/${name}`);
    }
    store.save();
    return digests;
  }

  /** Every entry of one folder, as parsed. */
  async entries(folder: string): Promise<Entry[]> {
    return (
      this.held.get(folder) ??
      (
        await this.batches(folder, await this.snapshot.list(folder), {
          scanForSecrets: false,
          keep: true,
        })
      ).flatMap((batch) => batch.entries)
    );
  }

  private async digest(folder: string, version: string, options: BatchOptions): Promise<Digest> {
    this.repo.listener.progress(`reading ${folder}`);
    const items = await this.snapshot.list(folder);
    const batches = await this.batches(folder, items, options);
    const entries = batches.flatMap((batch) => batch.entries);
    if (this.needsEntries) this.held.set(folder, entries);
    const summary = summarize(folder, items, batches);
    const otherFiles = items
      .filter(({ kind, name }) => kind === 'file' && !isBatch(name))
      .map(({ name }) => `${folder}/${name}`);
    if (summary.secrets && otherFiles.length > 0)
      summary.secrets.push(
        ...(await secretsInFiles(this.snapshot, otherFiles, this.rules.allowSecrets)),
      );
    return {
      folder,
      version,
      rules: this.rulesKey,
      ...summary,
      ...condense(entries, this.rules.recent),
    };
  }

  private async batches(
    folder: string,
    items: readonly FolderItem[],
    { scanForSecrets, keep }: BatchOptions,
  ): Promise<Batch[]> {
    const files = items
      .filter(({ kind, name }) => kind === 'file' && isBatch(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    if (files.length === 0) return [];
    const key = `batches ${this.slot} ${folder}`;
    const cached = this.cache.read<{ rules: string; batches: Batch[] }>(key);
    const known = new Map(
      cached?.rules === this.rulesKey ? cached.batches.map((batch) => [batch.name, batch]) : [],
    );
    const stale = files.filter(
      ({ name, version }) =>
        known.get(name)?.version !== version || (scanForSecrets && !known.get(name)?.secrets),
    );
    // Git reads the next files while these are parsed.
    let reading = this.read(folder, stale.slice(0, FILES_AT_ONCE));
    for (let next = FILES_AT_ONCE; next < stale.length + FILES_AT_ONCE; next += FILES_AT_ONCE) {
      const ready = reading;
      reading = this.read(folder, stale.slice(next, next + FILES_AT_ONCE));
      reading.catch(() => undefined);
      for (const batch of await this.parse(await ready, scanForSecrets))
        known.set(batch.name, batch);
    }
    const batches = files.flatMap(({ name }) => known.get(name) ?? []);
    if (keep && (stale.length > 0 || known.size > files.length))
      this.cache.write(key, { rules: this.rulesKey, batches });
    return batches;
  }

  private read(folder: string, items: readonly FolderItem[]): Promise<File[]> {
    return Promise.all(
      items.map(({ name, version }) => {
        const file = { name, version, path: `${folder}/${name}`, bytes: NOTHING };
        return this.snapshot.read(file.path).then(
          (bytes = NOTHING) => ({ ...file, bytes }),
          (error: unknown) => ({ ...file, unreadable: unreadableFinding(error) }),
        );
      }),
    );
  }

  private async parse(files: readonly File[], scanForSecrets: boolean): Promise<Batch[]> {
    const ownSchema = await this.rules.ownSchema?.validator();
    const secrets = scanForSecrets
      ? groupBy(await secretFindings(files, this.rules.allowSecrets), (finding) => finding.path)
      : undefined;
    return files.map(({ name, version, path, bytes, unreadable }) => {
      const { entries, findings } = parseBatch(path, bytes, ownSchema);
      const checksum = entries.map(checksumOf).reduce(addChecksums, 0);
      return {
        name,
        version,
        entries,
        findings: unreadable ? [unreadable] : findings,
        checksum,
        secrets: secrets && (secrets.get(path) ?? []),
      };
    });
  }
}
