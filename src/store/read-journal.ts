// Reads and checks the journal of a snapshot. Faults are returned as findings, beside the events that could be read.
import { Cache } from '../cache/cache.js';
import type { Digest } from '../cache/digests.js';
import { keyOf } from '../cache/id-keys.js';
import { fromRow, type Row, toRow } from '../cache/rows.js';
import type { Finding } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, UNFINISHED_FILE } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';

import { addChecksums, checksumOf, type Entry, oldestFirst } from '../journal/entry.js';
import type { CondensedJournal, Journal } from '../journal/journal.js';
import { applyReferences, referenceFindings, unknownIdsOf } from '../journal/references.js';
import { listOf } from '../journal/state.js';
import type { Repository } from '../repo/repository.js';
import { maskSecrets } from '../secrets/scan.js';
import { type Crossings, crossingsOf } from './across-folders.js';
import { findCopies } from './duplicates.js';
import { FolderReader, type FolderReaderOptions } from './folder-reader.js';
import { entriesWithIds } from './lookup.js';
import { type Purpose, withOlderMonthsMerged } from './older-months.js';
import { readOwnSchema } from './own-schema.js';
import { type Config, readConfig, unreadableFinding } from './read-config.js';

/** A journal whose folders have been looked at, and whose digests are not put together yet. */
export interface OpenedJournal {
  repo: Repository;
  snapshot: Snapshot;
  config: Config;
  reader: FolderReader;
  digests: Digest[];
  /** Of these digests, if they have been worked out already. */
  crossings?: Crossings | undefined;
  /** Of the config, the schema and single files. */
  findings: Finding[];
}

const INTERRUPTED_ARCHIVING: Finding = {
  rule: 'invalid',
  path: UNFINISHED_FILE,
  line: 1,
  message: 'archiving was interrupted',
  fix: 'run `git handoff archive` again, or `git handoff repair`',
};

interface OpeningOptions extends FolderReaderOptions {
  /** No more than this is wanted, so a digest need not be that of a real folder. */
  onlyFor?: Purpose | undefined;
}

export async function openJournal(
  repo: Repository,
  snapshot: Snapshot,
  options: OpeningOptions = {},
): Promise<OpenedJournal> {
  const findings: Finding[] = [];
  const [config, ownSchema, unfinished] = await Promise.all([
    readConfig(snapshot),
    readOwnSchema(snapshot, new Cache(repo, snapshot.family), findings),
    readIfReadable(snapshot, UNFINISHED_FILE),
  ]);
  if (unfinished) findings.push(INTERRUPTED_ARCHIVING);
  const rules = {
    ownSchema,
    allowSecrets: config.options.allowSecrets,
    recent: config.settings.recent,
  };
  const reader = new FolderReader(repo, snapshot, rules, options);
  let digests: Digest[] = [];
  let crossings: Crossings | undefined;
  try {
    const merged =
      options.onlyFor && (await withOlderMonthsMerged(repo, snapshot, reader, options.onlyFor));
    digests = merged?.digests ?? (await reader.digests(EVENTS_FOLDER));
    crossings = merged?.crossings;
  } catch (error) {
    findings.push(unreadableFinding(error));
  }
  const ofFiles = digests.flatMap((digest) => digest.findings);
  const secrets = options.scanForSecrets ? digests.flatMap((digest) => digest.secrets ?? []) : [];
  return {
    repo,
    snapshot,
    config,
    reader,
    digests,
    crossings,
    findings: [...config.findings, ...findings, ...ofFiles, ...secrets],
  };
}

/** A message may quote a reference or a field name, and someone may have put a secret there. */
async function withoutSecrets(findings: readonly Finding[]): Promise<Finding[]> {
  const messages = await maskSecrets(
    findings.map(({ rule, message }) => (rule === 'advice' ? '' : message)),
  );
  return findings.map((finding, index) => ({
    ...finding,
    message: messages[index] || finding.message,
  }));
}

function fingerprintOf({ digests, config }: OpenedJournal, copies: Iterable<Entry>): string {
  const checksums = [
    ...digests.map((digest) => digest.checksum),
    ...[...copies].map((copy) => -checksumOf(copy)),
  ];
  const { recent, trunk } = config.settings;
  return hashOf(JSON.stringify([checksums.reduce(addChecksums, 0), recent, trunk]), 12);
}

/** What a reader needs beyond the state. */
export interface Wanted {
  /** At least this many of the newest events. */
  recent?: number | undefined;
  /** Every open validation, and not only the newest. */
  allValidations?: boolean | undefined;
  /** Every event of these folders. */
  wholeFolders?: ReadonlySet<string> | undefined;
}

/** The folders that may hold one of the newest `count` events that are not routine, or of all. */
function foldersWithNewest({ digests, config }: OpenedJournal, count: number): Digest[] {
  if (count <= config.settings.recent) return [];
  let cutoff = Infinity;
  let seen = 0;
  for (const { span } of digests.toSorted((a, b) => b.span.newest - a.span.newest)) {
    if (seen >= count) break;
    seen += span.notRoutine;
    cutoff = Math.min(cutoff, span.oldest);
  }
  return digests.filter(({ span }) => span.newest >= cutoff);
}

/** The open validations that a digest only counts. They are most of a long journal's open items, so they are cached apart. */
async function omittedValidationsOf({ reader }: OpenedJournal, digest: Digest): Promise<Entry[]> {
  if (digest.omittedValidations === 0) return [];
  const json = await reader.derivedText('validations', digest, async () => {
    const kept = new Set(digest.entries.map(({ id }) => id));
    const { entries } = applyReferences(await reader.entries(digest.folder));
    const omitted = entries.filter(
      (entry) => listOf(entry) === 'validations' && !kept.has(entry.id),
    );
    return JSON.stringify(
      omitted.sort(oldestFirst).map((entry) => toRow({ ...entry, refs: undefined })),
    );
  });
  return (JSON.parse(json) as Row[]).map(fromRow);
}

/** Puts the digests together. A folder is read whole if that is wanted, or if its digest is not enough to settle the rest. */
export async function assembleJournal(
  opened: OpenedJournal,
  { recent = 0, allValidations, wholeFolders }: Wanted = {},
): Promise<CondensedJournal> {
  const { repo, snapshot, config, reader, digests } = opened;
  const withNewest = new Set(foldersWithNewest(opened, recent));
  const { events, repeated, neededWhole } = opened.crossings ?? crossingsOf(digests);

  const parts: Entry[][] = [];
  let omittedValidations = 0;
  for (const digest of digests) {
    if (wholeFolders?.has(digest.folder) || withNewest.has(digest) || neededWhole.has(digest)) {
      parts.push(await reader.entries(digest.folder));
    } else if (allValidations) {
      parts.push(await omittedValidationsOf(opened, digest), digest.entries);
    } else {
      parts.push(digest.entries);
      omittedValidations += digest.omittedValidations;
    }
  }
  // `flat` is ten times slower.
  const all = ([] as Entry[]).concat(...parts);
  const mayBeCopies = repeated.size > 0 ? all.filter((entry) => repeated.has(keyOf(entry.id))) : [];
  const copies = await findCopies(snapshot, mayBeCopies);
  const linked = applyReferences(copies.size > 0 ? all.filter((entry) => !copies.has(entry)) : all);
  const archived = await entriesWithIds(
    repo,
    snapshot,
    ARCHIVE_FOLDER,
    unknownIdsOf(linked.entries),
  );
  const ofReferences = referenceFindings(
    linked,
    new Map(archived.map((entry) => [entry.id, entry])),
  );

  return {
    exists: config.exists || events > 0 || digests.some((digest) => digest.findings.length > 0),
    events: events - copies.size,
    keptEntries: linked.entries,
    omittedValidations,
    omittedDecisions: digests.find((digest) => digest.omittedDecisions)?.omittedDecisions,
    fingerprint: fingerprintOf(opened, copies.keys()),
    settings: config.settings,
    options: config.options,
    findings: await withoutSecrets([...opened.findings, ...copies.values(), ...ofReferences]),
  };
}

export interface CondensedOptions {
  /** Keep at least this many of the newest events. */
  recent?: number | undefined;
  scanForSecrets?: boolean;
}

export async function readCondensedJournal(
  repo: Repository,
  snapshot: Snapshot,
  { recent = 0, scanForSecrets }: CondensedOptions = {},
): Promise<CondensedJournal> {
  const onlyFor = !scanForSecrets && recent === 0 ? 'state' : undefined;
  const opened = await openJournal(repo, snapshot, { scanForSecrets, onlyFor });
  return assembleJournal(opened, { recent });
}

/** The quickest reading: enough to check the journal and to write or judge HANDOFF.md. It may lack old decisions. */
export async function readJournalToRender(
  repo: Repository,
  snapshot: Snapshot,
): Promise<CondensedJournal> {
  return assembleJournal(await openJournal(repo, snapshot, { onlyFor: 'render' }));
}

/** Slow for a large journal: only for what must see every event. */
export async function readCompleteJournal(repo: Repository, snapshot: Snapshot): Promise<Journal> {
  const opened = await openJournal(repo, snapshot, { needsAllEntries: true });
  const wholeFolders = new Set(opened.digests.map(({ folder }) => folder));
  const { keptEntries, exists, events, fingerprint, settings, options, findings } =
    await assembleJournal(opened, { wholeFolders });
  return { exists, events, fingerprint, settings, options, findings, entries: keptEntries };
}
