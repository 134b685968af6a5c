import { addTo } from '../core/collections.js';
import { parseLine } from './line.js';
import { loggedText, type Transition } from './transition.js';

/** A history line's statement that one transition happened. It can stand for one transition only. */
export interface Claim {
  line: string;
  /** The ways in which it names the transition, such as a task's number and its text. */
  keys: string[];
  /** The change that it names, if any. */
  change?: string | undefined;
  /** The plan entry that it names, if any. */
  entry?: string;
}

const QUOTED_CHANGE = /\bchange:? ["'`\u201c\u2018]([^"`\u201d\u2019]+?)["'`\u201d\u2019](?=\W|$)/gi;
const TASK_NUMBERS = /\btasks? #?([\w.]+(?:(?:, ?| ?[+&] ?|,? and )[\w.]+)*) (?:done|completed?)\b/i;

function changeNamedIn(outcome: string): string | undefined {
  return [...outcome.matchAll(QUOTED_CHANGE)].at(-1)?.[1] ?? /\(change:? ([^\s()]+)\)$|^change:? (\S+) /i.exec(outcome)?.slice(1).find(Boolean);
}

function taskClaims(line: string, outcome: string): Claim[] {
  const change = changeNamedIn(outcome);
  const text = /^task (?:\S+ )?done: ?(.*?)(?: ?\(change "[^"]*"\))?$/i.exec(outcome)?.[1];
  const byText = text ? [`text ${text}`] : [];
  const numbers = TASK_NUMBERS.exec(outcome.split(':')[0] ?? '')?.[1] ?? (text === undefined ? TASK_NUMBERS.exec(outcome)?.[1] : undefined);
  if (!numbers) return [{ line, change, keys: [...byText, 'unnumbered'] }];
  return numbers.split(/,? and |[ ,+&]+/).map((number) => ({ line, change, keys: [`task ${number}`, ...byText] }));
}

export function claimsOf(line: string): Claim[] {
  const { tag, outcome } = parseLine(line) ?? { tag: '', outcome: '' };
  if (tag === 'openspec-apply-change') return taskClaims(line, outcome);
  if (tag === 'openspec-propose' || tag === 'openspec-archive-change') return [{ line, change: changeNamedIn(outcome), keys: [tag] }];
  if (tag === 'handoff-save') return [...outcome.matchAll(/HANDOFF-(\d+)/gi)].slice(0, 1).map((match) => ({ line, keys: [`save ${Number(match[1])}`] }));
  const [, entry, from, to] = (tag === 'plan-mode' && /^(?:entry )?([^\s:]+):? (\S+?) ?(?:\u2192|-+>|=>|\bto\b) ?([\p{L}\p{N}_-]+)/u.exec(outcome.toLowerCase())) || [];
  return entry ? [{ line, entry, keys: [`plan ${entry} ${from} ${to}`, `plan ${entry} ${to}`] }] : [];
}

function keysOf(transition: Transition): string[] {
  switch (transition.tag) {
    case 'openspec-apply-change':
      return [...(transition.number ? [`task ${transition.number}`] : []), `text ${loggedText(transition.text)}`, ...(transition.number ? [] : ['unnumbered'])];
    case 'handoff-save':
      return [`save ${Number(/\d+/.exec(transition.file)?.[0])}`];
    case 'plan-mode':
      // A squash shows several steps as one, which the line of the last step stands for.
      return [`plan ${transition.entry} ${transition.from} ${transition.to}`, `plan ${transition.entry} ${transition.to}`].map((key) => key.toLowerCase());
    default:
      return [transition.tag];
  }
}

export function changeOf(transition: Transition): string | undefined {
  return 'change' in transition ? transition.change : undefined;
}

/** Claims waiting to be paired with transitions, oldest first. */
export class ClaimPool {
  private readonly waiting = new Map<string, Claim[]>();
  private readonly taken = new Set<Claim>();

  constructor(claims: readonly Claim[]) {
    for (const claim of claims.toReversed()) for (const key of claim.keys) addTo(this.waiting, `${claim.change ?? ''}\n${key}`, claim);
  }

  /** The claim that `transition` would take: one that names its change, else one that names none. */
  peek(transition: Transition): Claim | undefined {
    for (const change of new Set([changeOf(transition) ?? '', ''])) {
      for (const key of keysOf(transition)) {
        const claims = this.waiting.get(`${change}\n${key}`) ?? [];
        while (claims.length > 0 && this.taken.has(claims.at(-1) as Claim)) claims.pop();
        if (claims.length > 0) return claims.at(-1);
      }
    }
    return undefined;
  }

  take(transition: Transition): Claim | undefined {
    const claim = this.peek(transition);
    if (claim) this.taken.add(claim);
    return claim;
  }
}
