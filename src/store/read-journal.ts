import { Refusal } from '../core/errors.js';
import { type Finding, isInvalid } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, UNFINISHED_FILE } from '../core/layout.js';
import { ignoreUnreadable, type Snapshot } from '../core/snapshot.js';
import { closableIn } from '../journal/condense.js';
import { addChecksums, checksumOf, type Entry, targetOf } from '../journal/entry.js';
import { holdsAny, keyOf, repeatedKeys, unpackKeys } from '../cache/id-keys.js';
import type { Journal } from '../journal/journal.js';
import { applyReferences, referenceFindings } from '../journal/references.js';
import { Cache } from '../cache/cache.js';
import type { Repository } from '../repo/repository.js';
import { maskSecrets } from '../secrets/scan.js';
import { readConfig, unreadableFinding } from './read-config.js';
import type { Digest } from '../cache/digests.js';
import { findCopies } from './duplicates.js';
import { FolderReader } from './folder-reader.js';
import { entriesUnder } from './lookup.js';
import { readOwnSchema } from './own-schema.js';

export interface ReadOptions {
  /** Keep every event, and not only those that can show in HANDOFF.md. */
  complete?: boolean;
  /** Keep at least this many of the newest events. */
  recent?: number | undefined;
  /** Scan for secrets too. */
  secrets?: boolean;
}

function unknownIdsOf(entries: readonly Entry[]): string[] {
  return entries
    .filter((entry) => entry.unknownRefs)
    .flatMap((entry) => entry.unknownRefs ?? [])
    .map(targetOf);
}

/** The keys of the events for which no digest is enough: those that are repeated, and those that a digest left out and another refers to. */
function keysNeededWhole(digests: readonly Digest[], repeated: ReadonlySet<number>): Set<number> {
  const named = new Set(digests.flatMap(({ entries }) => unknownIdsOf(entries)));
  for (const id of named.size > 0 ? digests.flatMap((digest) => closableIn(digest, named)) : [])
    named.delete(id);
  return new Set([...repeated, ...[...named].map(keyOf)]);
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

/** Reads and checks the journal of a snapshot. Faults are returned as findings, beside the events that could be read. */
export async function readJournal(
  repo: Repository,
  snapshot: Snapshot,
  { complete = false, recent = 0, secrets = false }: ReadOptions = {},
): Promise<Journal> {
  const findings: Finding[] = [];
  const [config, ownSchema] = await Promise.all([
    readConfig(snapshot),
    readOwnSchema(snapshot, new Cache(repo, snapshot.family), findings),
  ]);
  if (await snapshot.read(UNFINISHED_FILE).catch(ignoreUnreadable)) {
    findings.push({
      rule: 'invalid',
      path: UNFINISHED_FILE,
      line: 1,
      message:
        'archiving was interrupted; run `git handoff archive` again, or `git handoff repair`',
    });
  }
  const { settings, options } = config;
  const keepsAll = complete || recent > settings.recent;
  const reader = new FolderReader(
    repo,
    snapshot,
    { ownSchema, allowSecrets: options.allowSecrets, recent: settings.recent },
    keepsAll,
  );
  const digests =
    (await reader
      .digests(EVENTS_FOLDER, secrets)
      .catch((error: unknown) => void findings.push(unreadableFinding(error)))) ?? [];
  const keys = unpackKeys(...digests.map((digest) => digest.keys));
  const repeated = repeatedKeys(keys);
  const neededWhole = keysNeededWhole(digests, repeated);

  const parts: Entry[][] = [];
  let omittedValidations = 0;
  for (const digest of digests) {
    const whole = keepsAll || holdsAny(digest.keys, neededWhole);
    parts.push(whole ? await reader.entries(digest.folder) : digest.entries);
    if (!whole) omittedValidations += digest.omittedValidations;
  }
  const all = ([] as Entry[]).concat(...parts);
  const copies = await findCopies(
    snapshot,
    repeated.size > 0 ? all.filter((entry) => repeated.has(keyOf(entry.id))) : [],
  );
  const events = keys.length - copies.size;
  const linked = applyReferences(copies.size > 0 ? all.filter((entry) => !copies.has(entry)) : all);

  const unknownIds = new Set(unknownIdsOf(linked.entries));
  const archived = new Map(
    (await entriesUnder(repo, snapshot, ARCHIVE_FOLDER, unknownIds)).map((entry) => [
      entry.id,
      entry,
    ]),
  );
  const checksum = [
    ...digests.map((digest) => digest.checksum),
    ...[...copies.keys()].map((copy) => -checksumOf(copy)),
  ].reduce(addChecksums, 0);
  const eventFindings = digests.flatMap((digest) => [
    ...digest.findings,
    ...(secrets ? (digest.secrets ?? []) : []),
  ]);
  return {
    exists: config.exists || events > 0 || eventFindings.length > 0,
    events,
    entries: linked.entries,
    omittedValidations,
    fingerprint: hashOf(JSON.stringify([checksum, settings.recent, settings.trunk]), 12),
    settings,
    options,
    findings: await withoutSecrets([
      ...config.findings,
      ...findings,
      ...eventFindings,
      ...copies.values(),
      ...referenceFindings(linked, archived),
    ]),
  };
}

export function isValid(journal: Journal): boolean {
  return !journal.findings.some(isInvalid);
}

/** `consequence` says what was therefore not done. */
export function refuseInvalid(journal: Journal, consequence: string): void {
  if (!isValid(journal))
    throw new Refusal(
      `the journal has faults, so ${consequence}`,
      journal.findings.filter(isInvalid),
    );
}

export function refuseMissing(journal: Journal): void {
  if (!journal.exists)
    throw new Refusal('there is no journal here; run `git handoff init` to start one');
}
