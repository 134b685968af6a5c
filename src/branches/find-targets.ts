// Turns what a user typed, an id or the start of one, into the event that it means.
import { SHORTEST_PREFIX } from '../cache/id-keys.js';
import { groupBy } from '../core/collections.js';
import { UsageError } from '../core/errors.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { oneLine, shorten } from '../core/text.js';
import { type Entry, targetOf } from '../journal/entry.js';
import { isRefInto } from '../journal/references.js';
import { maskSecrets } from '../secrets/scan.js';
import { entriesWithPrefixes, entriesWithPrefixesUnder } from '../store/lookup.js';
import type { OpenedJournal } from '../store/read-journal.js';
import type { ForeignEvent } from './view.js';

export interface Target {
  /** The whole reference. */
  ref: string;
  entry: Entry;
  place: 'journal' | 'archive' | 'elsewhere';
}

type Candidate = Omit<Target, 'ref'>;
const CANDIDATES_SHOWN = 10;

/**
 * Eight digits of a random id here are not also the start of another branch's, so that slow look is spared.
 * A chosen id may well share them, as `20260701-a` and `20260701-b` do.
 */
function isSurelyUnique(prefix: string, id: string): boolean {
  return prefix.length >= 8 && /^[0-9a-f]{32}$/.test(id);
}

/** Returns the function that gives the candidates for an id or a prefix. An exact id wins, and each id counts once, at its first place. */
function matcherOf(candidates: readonly Candidate[]): (typed: string) => Candidate[] {
  const byId = new Map(candidates.toReversed().map((candidate) => [candidate.entry.id, candidate]));
  const byStart = groupBy(byId.values(), ({ entry }) => entry.id.slice(0, SHORTEST_PREFIX));
  return (typed) => {
    const exact = byId.get(typed);
    if (exact) return [exact];
    if (typed.length < SHORTEST_PREFIX) return [];
    return (
      byStart
        .get(typed.slice(0, SHORTEST_PREFIX))
        ?.filter(({ entry }) => entry.id.startsWith(typed)) ?? []
    );
  };
}

async function refuse(ref: string, matches: readonly Candidate[]): Promise<never> {
  const lines = matches
    .slice(0, CANDIDATES_SHOWN)
    .map(
      ({ entry }) => `  ${entry.id}  ${shorten(oneLine(`${entry.type}: ${entry.summary}`), 100)}`,
    );
  if (matches.length > lines.length) lines.push(`  and ${matches.length - lines.length} more`);
  const tooShort =
    targetOf(ref).length < SHORTEST_PREFIX
      ? `give at least ${SHORTEST_PREFIX} characters of an id, and `
      : '';
  let message = `unknown reference ${ref}; ${tooShort}look it up with \`git handoff status --all\` or \`git handoff search\`, after \`git fetch\` if it is on a remote branch`;
  if (matches.length === 1)
    message = `unknown reference ${ref}: that event has no such next action; \`git handoff show ${targetOf(ref)}\` lists its actions`;
  if (matches.length > 1)
    message = [
      `the reference ${ref} fits ${matches.length} events; give more of the id:`,
      ...lines,
    ].join('\n');
  const [masked = ''] = await maskSecrets([message]);
  throw new UsageError(masked);
}

/** The target of each reference, from the journal, the archive or another branch. An unknown or ambiguous one is refused. */
export async function findTargets(
  opened: OpenedJournal,
  refs: readonly string[],
  readForeign: () => Promise<ReadonlyMap<string, ForeignEvent>>,
): Promise<Map<string, Target>> {
  if (refs.length === 0) return new Map();
  const typed = [...new Set(refs.map(targetOf))];
  const at =
    (place: Target['place']) =>
    (entry: Entry): Candidate => ({ entry, place });
  const [live, archived] = await Promise.all([
    entriesWithPrefixes(opened.reader, opened.digests, typed),
    entriesWithPrefixesUnder(opened.repo, opened.snapshot, ARCHIVE_FOLDER, typed),
  ]);
  const candidates = [...live.map(at('journal')), ...archived.map(at('archive'))];
  let matchesOf = matcherOf(candidates);
  const isSettled = (text: string): boolean =>
    matchesOf(text).some(({ entry }) => entry.id === text || isSurelyUnique(text, entry.id));
  if (!typed.every(isSettled)) {
    const foreign = [...(await readForeign()).values()].map(({ entry }) => entry);
    matchesOf = matcherOf([...candidates, ...foreign.map(at('elsewhere'))]);
  }

  const targets = new Map<string, Target>();
  for (const ref of refs) {
    const matches = matchesOf(targetOf(ref));
    const [match] = matches;
    const whole = `${match?.entry.id}${ref.slice(targetOf(ref).length)}`;
    if (match && matches.length === 1 && isRefInto(whole, match.entry))
      targets.set(ref, { ...match, ref: whole });
    else await refuse(ref, matches);
  }
  return targets;
}
