import { FaultsError, Refusal } from '../core/errors.js';
import { type Finding, isInvalid } from '../core/findings.js';
import type { Options, RenderSettings } from './config.js';
import type { Entry } from './entry.js';

/** What is known of a journal however much of it was read. */
export interface JournalFacts {
  /** False where there is neither a config nor an event: the repository keeps only a history. */
  exists: boolean;
  /** The number of distinct valid events. */
  events: number;
  /** Identifies the set of events and the render settings. */
  fingerprint: string;
  settings: RenderSettings;
  options: Options;
  findings: Finding[];
}

/** A journal with every one of its events. */
export interface Journal extends JournalFacts {
  /** With references applied. */
  entries: Entry[];
}

/** Enough of a journal to tell its state and to render it, and far quicker to read. It cannot be searched. */
export interface CondensedJournal extends JournalFacts {
  /** With references applied. Events that cannot show in HANDOFF.md may be left out. */
  keptEntries: Entry[];
  /** Open validations that were left out, and only counted. */
  omittedValidations: number;
  /** The same for decisions, in a journal that was read only to render it. */
  omittedDecisions?: number | undefined;
}

export function asCondensed({ entries, ...facts }: Journal): CondensedJournal {
  return { ...facts, keptEntries: entries, omittedValidations: 0 };
}

export function isValid(journal: JournalFacts): boolean {
  return !journal.findings.some(isInvalid);
}

/** The findings that a hook or a reading command mentions. Advice is for `validate`. */
export function faultsOf(journal: JournalFacts): Finding[] {
  return journal.findings.filter(({ rule }) => rule !== 'advice');
}

/** `consequence` says what was therefore not done. */
export function refuseInvalid(journal: JournalFacts, consequence: string): void {
  if (isValid(journal)) return;
  throw new FaultsError(
    `the journal has faults, so ${consequence}`,
    journal.findings.filter(isInvalid),
  );
}

export function refuseMissing(journal: JournalFacts): void {
  if (!journal.exists)
    throw new Refusal('there is no journal here; run `git handoff init` to start one');
}
