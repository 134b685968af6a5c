import { countBy } from '../core/collections.js';
import { plural } from '../core/text.js';
import { isFinishedElsewhere, type Item } from '../journal/state.js';
import { isWorthCarrying } from '../recording/carry.js';
import { describeItem, describeResolution } from '../render/plain-text.js';
import { advice } from './output.js';

/** Of one context everything is named, up to this many. */
const NAMED_FOR_ONE = 50;
/** Of many contexts only the gravest are, or they would be lost among the rest. */
const NAMED_FOR_MANY = 12;

/** The lines that say what closing contexts has put out of sight. `hidden` has the blockers first. */
export function describeHidden(hidden: readonly Item[]): string[] {
  const contexts = [...new Set(hidden.map(({ context }) => context))];
  if (contexts.length === 0) return [];
  const isMany = contexts.length > 1;
  const rank = ({ type }: Item): number =>
    ['blocker', 'question', 'risk', 'todo', 'action', 'plan', 'session_start'].indexOf(type);
  const ranked = hidden.toSorted((a, b) => rank(a) - rank(b));
  const named = ranked.slice(0, isMany ? NAMED_FOR_MANY : NAMED_FOR_ONE);
  const lines = named.flatMap((item) => [
    `  now hidden: ${describeItem(item)}`,
    ...(item.resolutions ?? []).map((resolution) => `    ${describeResolution(resolution)}`),
  ]);
  const rest = [...countBy(ranked.slice(named.length), ({ type }) => type)].map(([type, count]) =>
    plural(count, type),
  );
  if (rest.length > 0)
    lines.push(
      advice(`  and ${rest.join(', ')}: \`git handoff status --all --hidden\` lists them`),
    );
  if (hidden.some((item) => isWorthCarrying(item) && !isFinishedElsewhere(item))) {
    const forAll = isMany
      ? ', or `git handoff close --gone --carry` for all that are not abandoned'
      : '';
    const which = isMany ? '<branch>' : contexts[0];
    lines.push(advice(`to keep them open: \`git handoff close ${which} --carry\`${forAll}`));
  }
  return lines;
}

/** For an event that closes its own branch's context. Empty if that hides nothing. */
export function describeOwnClose(hidden: readonly Item[]): string[] {
  return hidden.length > 0 ? ["this closes the branch's context", ...describeHidden(hidden)] : [];
}
