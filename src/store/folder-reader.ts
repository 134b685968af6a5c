import { Cache } from '../cache/cache.js';
import { type Digest, DigestStore } from '../cache/digests.js';
import { packKeys } from '../cache/id-keys.js';
import type { Finding } from '../core/findings.js';
import { isBatch } from '../core/layout.js';
import { symbolicLink } from '../core/limits.js';
import { type FolderItem, type Snapshot, UNSTORED } from '../core/snapshot.js';
import { compareText } from '../core/text.js';
import { condense } from '../journal/condense.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import { addChecksums, type Entry } from '../journal/entry.js';
import type { Repository } from '../repo/repository.js';
import { type Batch, readBatches, type ReadingRules } from './batches.js';
import { unreadableFinding } from './read-config.js';
import { secretsInFiles } from './secrets-in-files.js';

export interface FolderReaderOptions {
  scanForSecrets?: boolean | undefined;
  /** `entries` will be asked for every folder, so what is parsed for a digest is kept for it. */
  needsAllEntries?: boolean | undefined;
}

function namesOf(items: readonly FolderItem[], kind: FolderItem['kind']): string[] {
  return items.filter((item) => item.kind === kind).map((item) => item.name);
}

/**
 * Reads folders of batch files through two caches: a digest stands in for an unchanged folder, and parsed batches for the
 * unchanged files of a changed one. Batches are large, so they are kept only for a folder that has changed or is needed whole.
 */
export class FolderReader {
  private readonly cache: Cache;
  readonly rulesKey: string;
  /** Look-ups by id read with the stock rules, and must not evict what a repository's own rules read. */
  private readonly slot: 'own' | 'stock';
  private readonly parsedEntries = new Map<string, Entry[]>();

  constructor(
    private readonly repo: Repository,
    private readonly snapshot: Snapshot,
    readonly rules: ReadingRules,
    private readonly options: FolderReaderOptions = {},
  ) {
    this.cache = new Cache(repo, snapshot.family);
    this.rulesKey = JSON.stringify([rules.ownSchema?.hash, rules.allowSecrets, rules.recent]);
    const hasOwnRules = rules.ownSchema || rules.allowSecrets || rules.recent !== DEFAULT_RECENT;
    this.slot = hasOwnRules ? 'own' : 'stock';
  }

  /** The digests of `root` and every folder below it, in path order, but for the folders in `except`. */
  async digests(root: string, except?: ReadonlySet<string>): Promise<Digest[]> {
    const store = new DigestStore(this.cache, this.slot, root);
    const digests = await this.digestsBelow(root, store, except);
    store.save();
    return digests;
  }

  /** Every entry of one folder, as parsed. */
  async entries(folder: string): Promise<Entry[]> {
    const parsed = this.parsedEntries.get(folder);
    if (parsed) return parsed;
    const batches = await this.batches(folder, await this.snapshot.list(folder), true);
    const entries = batches.flatMap((batch) => batch.entries);
    this.parsedEntries.set(folder, entries);
    return entries;
  }

  /** Text that is made from one folder's events, and cached for as long as the folder stays as it is. */
  async derivedText(
    name: string,
    { folder, version }: Digest,
    derive: () => Promise<string>,
  ): Promise<string> {
    const key = `${name} ${this.slot} ${folder}`;
    const header = `${version} ${this.rulesKey}\n`;
    const cached = this.cache.readText(key);
    if (cached?.startsWith(header)) return cached.slice(header.length);
    const text = await derive();
    if (!version.startsWith(UNSTORED)) this.cache.writeText(key, header + text);
    return text;
  }

  private async digestsBelow(
    folder: string,
    store: DigestStore,
    except?: ReadonlySet<string>,
  ): Promise<Digest[]> {
    if (except?.has(folder)) return [];
    const version = await this.snapshot.version(folder);
    if (version === undefined) return [];
    const digest = await this.currentDigest(folder, version, store);
    const nested: Digest[][] = [];
    for (const name of digest.subfolders)
      nested.push(await this.digestsBelow(`${folder}/${name}`, store, except));
    return [digest, ...nested.flat()];
  }

  private async currentDigest(
    folder: string,
    version: string,
    store: DigestStore,
  ): Promise<Digest> {
    const cached = store.get(folder);
    if (cached?.rules === this.rulesKey && this.isCurrent(cached, version)) return cached;
    const isStored = !version.startsWith(UNSTORED);
    // A folder that has changed once is likely to change again.
    const keepBatches = isStored && (cached !== undefined || this.options.needsAllEntries === true);
    const digest = await this.makeDigest(folder, version, keepBatches);
    if (isStored) store.set(digest);
    return digest;
  }

  private isCurrent(cached: Digest | Batch | undefined, version: string): boolean {
    if (cached?.version !== version) return false;
    return !this.options.scanForSecrets || cached.secrets !== undefined;
  }

  private async makeDigest(folder: string, version: string, keepBatches: boolean): Promise<Digest> {
    this.repo.listener.progress(`reading ${folder}`);
    const items = await this.snapshot.list(folder);
    const batches = await this.batches(folder, items, keepBatches);
    const entries = batches.flatMap((batch) => batch.entries);
    if (this.options.needsAllEntries) this.parsedEntries.set(folder, entries);
    const links = namesOf(items, 'link').map((name) =>
      unreadableFinding(symbolicLink(`${folder}/${name}`)),
    );
    return {
      folder,
      version,
      rules: this.rulesKey,
      subfolders: namesOf(items, 'folder').sort(),
      keys: packKeys(entries.map((entry) => entry.id)),
      checksum: batches.map((batch) => batch.checksum).reduce(addChecksums, 0),
      findings: [...links, ...batches.flatMap((batch) => batch.findings)],
      secrets: await this.secretsIn(folder, items, batches),
      ...condense(entries, this.rules.recent),
    };
  }

  /** Undefined unless every batch has been scanned. */
  private async secretsIn(
    folder: string,
    items: readonly FolderItem[],
    batches: readonly Batch[],
  ): Promise<Finding[] | undefined> {
    if (!batches.every((batch) => batch.secrets)) return undefined;
    const otherFiles = namesOf(items, 'file').filter((name) => !isBatch(name));
    const paths = otherFiles.map((name) => `${folder}/${name}`);
    const inOtherFiles = await secretsInFiles(this.snapshot, paths, this.rules.allowSecrets);
    return [...batches.flatMap((batch) => batch.secrets ?? []), ...inOtherFiles];
  }

  private async batches(
    folder: string,
    items: readonly FolderItem[],
    keep: boolean,
  ): Promise<Batch[]> {
    const files = items.filter(({ kind, name }) => kind === 'file' && isBatch(name));
    if (files.length === 0) return [];
    files.sort((a, b) => compareText(a.name, b.name));

    const key = `batches ${this.slot} ${folder}`;
    const cached = this.cache.read<{ rules: string; batches: Batch[] }>(key);
    const usable = cached?.rules === this.rulesKey ? cached.batches : [];
    const known = new Map(usable.map((batch) => [batch.name, batch]));
    const changed = files.filter(({ name, version }) => !this.isCurrent(known.get(name), version));
    const fresh = await readBatches(
      this.snapshot,
      folder,
      changed,
      this.rules,
      this.options.scanForSecrets ?? false,
    );
    for (const batch of fresh) known.set(batch.name, batch);

    const batches = files.flatMap(({ name }) => known.get(name) ?? []);
    const hasChanged = changed.length > 0 || known.size > files.length;
    if (keep && hasChanged) this.cache.write(key, { rules: this.rulesKey, batches });
    return batches;
  }
}
