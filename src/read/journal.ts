import { addTo } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import { type Finding, isInvalid } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { canStandIn } from '../journal/condense.js';
import { addChecksums, checksumOf, type Entry, targetOf } from '../journal/entry.js';
import type { Journal } from '../journal/journal.js';
import { applyReferences, referenceFindings } from '../journal/references.js';
import { Cache } from '../repo/cache.js';
import type { Repository } from '../repo/repository.js';
import { readConfig, unreadableFinding } from './config.js';
import { findCopies } from './duplicates.js';
import { type Digest, FolderReader } from './folders.js';
import { entriesUnder, idsOf } from './lookup.js';
import { readOwnSchema } from './own-schema.js';

export interface ReadOptions {
  /** Keep every event, and not only those that can show in HANDOFF.md. */
  complete?: boolean;
  /** Keep at least this many of the newest events. */
  recent?: number | undefined;
  /** Scan for secrets too. */
  secrets?: boolean;
}

interface Survey {
  events: number;
  repeatedIds: Set<string>;
  /** The folders for which the digest is not enough. */
  neededWhole: Set<Digest>;
}

/** What only a look across all folders shows: repeated ids, and references into events that a digest left out. */
function survey(digests: readonly Digest[]): Survey {
  const homes = new Map<string, Digest>();
  const [repeatedIds, neededWhole] = [new Set<string>(), new Set<Digest>()];
  for (const digest of digests) {
    for (const id of idsOf(digest)) {
      const home = homes.get(id);
      if (home) {
        repeatedIds.add(id);
        neededWhole.add(home).add(digest);
      } else {
        homes.set(id, digest);
      }
    }
  }
  const named = new Map<Digest | undefined, string[]>();
  for (const { entries } of digests) {
    for (const { unknownRefs } of entries) if (unknownRefs) for (const id of unknownRefs.map(targetOf)) addTo(named, homes.get(id), id);
  }
  for (const [digest, ids] of named) if (digest && !canStandIn(digest, ids)) neededWhole.add(digest);
  return { events: homes.size, repeatedIds, neededWhole };
}

/** Reads and checks the journal of a snapshot. Faults are returned as findings, beside the events that could be read. */
export async function readJournal(repo: Repository, snapshot: Snapshot, { complete = false, recent = 0, secrets = false }: ReadOptions = {}): Promise<Journal> {
  const findings: Finding[] = [];
  const [config, ownSchema] = await Promise.all([readConfig(snapshot), readOwnSchema(snapshot, new Cache(repo, snapshot.family), findings)]);
  const { settings, options } = config;
  const reader = new FolderReader(repo, snapshot, { ownSchema, allowSecrets: options.allowSecrets, recent: settings.recent });
  const digests = await reader.digests(EVENTS_FOLDER, secrets).catch((error: unknown) => void findings.push(unreadableFinding(error))) ?? [];
  const { events, repeatedIds, neededWhole } = survey(digests);

  const parts: Entry[][] = [];
  let omittedValidations = 0;
  for (const digest of digests) {
    const whole = complete || recent > settings.recent || neededWhole.has(digest);
    parts.push(whole ? await reader.entries(digest.folder) : digest.entries);
    if (!whole) omittedValidations += digest.omittedValidations;
  }
  const all = ([] as Entry[]).concat(...parts);
  const copies = await findCopies(snapshot, repeatedIds.size > 0 ? all.filter((entry) => repeatedIds.has(entry.id)) : []);
  const linked = applyReferences(copies.size > 0 ? all.filter((entry) => !copies.has(entry)) : all);

  const unknownIds = new Set(linked.entries.filter((entry) => entry.unknownRefs).flatMap((entry) => entry.unknownRefs ?? []).map(targetOf));
  const archived = new Map((await entriesUnder(repo, snapshot, ARCHIVE_FOLDER, unknownIds)).map((entry) => [entry.id, entry]));
  const checksum = [...digests.map((digest) => digest.checksum), ...[...copies.keys()].map((copy) => -checksumOf(copy))].reduce(addChecksums, 0);
  const eventFindings = digests.flatMap((digest) => [...digest.findings, ...(secrets ? digest.secrets ?? [] : [])]);
  return {
    exists: config.exists || events > 0 || eventFindings.length > 0,
    events,
    entries: linked.entries,
    omittedValidations,
    fingerprint: hashOf(JSON.stringify([checksum, settings.recent, settings.trunk]), 12),
    settings,
    options,
    findings: [...config.findings, ...findings, ...eventFindings, ...copies.values(), ...referenceFindings(linked, archived)],
  };
}

export function isValid(journal: Journal): boolean {
  return !journal.findings.some(isInvalid);
}

/** `consequence` says what was therefore not done. */
export function refuseInvalid(journal: Journal, consequence: string): void {
  if (!isValid(journal)) throw new Refusal(`the journal has faults, so ${consequence}`, journal.findings.filter(isInvalid));
}

export function refuseMissing(journal: Journal): void {
  if (!journal.exists) throw new Refusal('there is no journal here; run `git handoff init` to start one');
}
