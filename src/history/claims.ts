import { addTo } from '../core/collections.js';
import { formatLine, parseLine, withoutEscapes } from './line.js';
import { outcomeOf, type Transition } from './transition.js';

/** A history line's statement that one transition happened. It can stand for one transition only. */
export interface Claim {
  line: string;
  /** Names the transition, but for its change. */
  key: string;
  /** What still fits after a squash or a rebase has reshaped the transition, such as a renumbered task's text. */
  looseKeys: string[];
  /** The change that it names, if any. */
  change?: string | undefined;
  /** The plan entry that it names, if any. */
  entry?: string;
}

const QUOTED_CHANGE =
  /\bchange:? ["'`\u201c\u2018]([^"`\u201d\u2019]+?)["'`\u201d\u2019](?=\W|$)/gi;
const TASK_NUMBERS =
  /\btasks? #?([\w.]+(?:(?:, ?| ?[+&] ?|,? and )[\w.]+)*) (?:done|completed?)\b/i;

function changeNamedIn(outcome: string): string | undefined {
  return (
    [...outcome.matchAll(QUOTED_CHANGE)].at(-1)?.[1] ??
    /\(change:? ([^\s()]+)\)$|^change:? (\S+) /i.exec(outcome)?.slice(1).find(Boolean)
  );
}

function taskClaims(line: string, outcome: string): Claim[] {
  const [opening = ''] = outcome.split(':');
  // In the middle of a task's text, "change" is just a verb.
  const change =
    changeNamedIn(/\(change [^()]*\)$|\bchange:? \S+$/i.exec(outcome)?.[0] ?? '') ??
    changeNamedIn(opening);
  const text = /^task (?:\S+ )?done: ?(.*?)(?: ?\(change "[^"]*"\))?$/i.exec(outcome)?.[1];
  const numbers = TASK_NUMBERS.exec(text === undefined ? outcome : opening)?.[1];
  if (!numbers)
    return [{ line, change, key: `text ${text}`, looseKeys: [`text ${text}`, 'unnumbered'] }];
  return numbers.split(/,? and |[ ,+&]+/).map((number) => ({
    line,
    change,
    key: `task ${number}`,
    looseKeys: text ? [`text ${text}`] : [],
  }));
}

export function claimsOf(line: string): Claim[] {
  const { tag, outcome } = parseLine(withoutEscapes(line)) ?? { tag: '', outcome: '' };
  if (tag === 'openspec-apply-change') return taskClaims(line, outcome);
  if (tag === 'openspec-propose' || tag === 'openspec-archive-change')
    return [{ line, change: changeNamedIn(outcome), key: tag, looseKeys: [] }];
  if (tag === 'handoff-save')
    return [...outcome.matchAll(/HANDOFF-(\d+)/gi)]
      .slice(0, 1)
      .map((match) => ({ line, key: `save ${Number(match[1])}`, looseKeys: [] }));
  const [, entry, from, to] =
    (tag === 'plan-mode' &&
      /^(?:entry )?([^\s:]+):? (\S+?) ?(?:\u2192|-+>|=>|\bto\b) ?([\p{L}\p{N}_-]+)/u.exec(
        outcome.toLowerCase(),
      )) ||
    [];
  return entry
    ? [{ line, entry, key: `plan ${entry} ${from} ${to}`, looseKeys: [`plan ${entry} ${to}`] }]
    : [];
}

/** The claim that the transition's own line would make. */
export function claimFor(transition: Transition): Claim {
  const [claim = { line: '', key: outcomeOf(transition), looseKeys: [] }] = claimsOf(
    formatLine(new Date(0), transition.tag, outcomeOf(transition)),
  );
  return { ...claim, change: 'change' in transition ? transition.change : undefined };
}

/** Claims waiting to be paired with the claims that transitions need, oldest first. */
export class ClaimPool {
  private readonly waiting = new Map<string, Claim[]>();
  private readonly taken = new Set<Claim>();

  constructor(
    claims: readonly Claim[],
    private readonly match: 'exact' | 'loose' = 'exact',
  ) {
    for (const claim of claims.toReversed())
      for (const key of this.keysOf(claim))
        addTo(this.waiting, `${claim.change ?? ''}\n${key}`, claim);
  }

  /** Takes a claim that names the same change, else one that names none. */
  take(needed: Claim): Claim | undefined {
    for (const change of new Set([needed.change ?? '', ''])) {
      for (const key of this.keysOf(needed)) {
        const claims = this.waiting.get(`${change}\n${key}`) ?? [];
        for (let claim; (claim = claims.pop());) {
          if (this.taken.has(claim)) continue;
          this.taken.add(claim);
          return claim;
        }
      }
    }
    return undefined;
  }

  private keysOf({ key, looseKeys }: Claim): string[] {
    return this.match === 'exact' ? [key] : [key, ...looseKeys];
  }
}
