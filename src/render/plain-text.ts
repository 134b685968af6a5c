// Items as lines for a terminal or an agent.
import { oneLine, plural, shorten } from '../core/text.js';
import type { Claim } from '../journal/claims.js';
import type { StateDiff } from '../journal/diff.js';
import { shortRef } from '../journal/entry.js';
import { claimsOn, type Item, type Resolution } from '../journal/state.js';
import { parseMilliseconds } from '../journal/timestamp.js';
import { priorityLabel } from './sections.js';

const MAX_SUMMARY = 200;
const MAX_NAME = 60;
const MINUTES_IN = { day: 24 * 60, hour: 60, minute: 1 };

export function nameText(name: string): string {
  return shorten(oneLine(name), MAX_NAME);
}

/** Such as `P0 blocker: The database is down [main]`. */
export function describeItem(item: Item, length = MAX_SUMMARY): string {
  const label = `${priorityLabel(item)}${nameText(item.type)}${item.closed ? ', closed' : ''}`;
  return `${label}: ${shorten(oneLine(item.summary), length)} [${nameText(item.context)}]`;
}

/** Such as `3 days ago`. */
export function ageOf(ts: string, now: Date): string {
  const minutes = (now.getTime() - parseMilliseconds(ts)) / 60_000;
  const [unit, length] = Object.entries(MINUTES_IN).find(([, each]) => minutes >= each) ?? [];
  return unit && length ? `${plural(Math.floor(minutes / length), unit)} ago` : 'just now';
}

/** Who recorded it and when, and its reference. */
export function describeOrigin({ agent, ts, ref }: Item, now: Date): string {
  return `${agent ? `${nameText(agent)}, ` : ''}${ageOf(ts, now)}  ${shortRef(ref)}`;
}

export function describeClaim({ agent, context, ts, old }: Claim, now: Date): string {
  return `${nameText(agent)} on ${nameText(context)} (${old ? 'old claim, ' : ''}${ageOf(ts, now)})`;
}

export function describeResolution(resolution: Resolution): string {
  const { id, branches, summary, agent, carried, abandoned } = resolution;
  const where = nameText(branches.join(', '));
  const fate = abandoned ? 'since abandoned' : 'not merged here';
  if (carried) return `carried over to ${where} as ${shortRef(id)}, ${fate}`;
  const by = agent ? ` by ${nameText(agent)}` : '';
  return `resolved on ${where}${by}, ${fate}: ${shorten(oneLine(summary), MAX_SUMMARY)}  ${shortRef(id)}`;
}

/** What else a reader must know of an item: who holds it, and what other branches say. */
export function remarksOn(item: Item, now: Date): string[] {
  const holders = claimsOn(item).map((claim) => `held by ${describeClaim(claim, now)}`);
  return [...holders, ...(item.resolutions ?? []).map(describeResolution)];
}

export function describeDiff({ opened, closed, hidden }: StateDiff): string[] {
  return Object.entries({ opened, closed, hidden }).flatMap(([change, items]) =>
    items.map((item) => `${change} ${describeItem(item)}`),
  );
}
