// A clone may be cut off between the two commits of a move (see split-moves.ts). The second one then looks like a
// proposal, and only the history's lines hint at more. No line can be taken back, so such a one is left to a whole clone.
import { CHANGES_FOLDER } from '../core/layout.js';
import { changeNames } from '../history/change-folders.js';
import { parseLine, withoutEscapes } from '../history/line.js';
import { pathIn } from '../history/packages.js';
import { changeOf, outcomeOf, type Transition } from '../history/transition.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot } from '../repo/tree.js';
import type { Occurrence } from './occurrences.js';
import { lastStepIn } from './split-moves.js';

const CHANGE_NAME = /change "([^"]+)"/;

/** A change that is not among `known`, and has a line that would fit one of the transitions but for its name. */
function goneLookalike(
  transitions: readonly Transition[],
  lines: readonly string[],
  known: ReadonlySet<string>,
): string | undefined {
  for (const line of lines) {
    const outcome = withoutEscapes(parseLine(line)?.outcome ?? '');
    const [, change] = CHANGE_NAME.exec(outcome) ?? [];
    if (!change || known.has(change)) continue;
    if (transitions.some((each) => outcomeOf(Object.assign({}, each, { change })) === outcome))
      return change;
  }
  return undefined;
}

/** The `unlogged` transitions of the occurrences, less those of a new change that may be an old one renamed. Names those. */
export async function withoutUnseenMoves(
  repo: Repository,
  occurrences: readonly Occurrence[],
  unlogged: readonly Transition[],
  lines: readonly string[],
): Promise<Transition[]> {
  const left = new Set(unlogged);
  for (const { transition: proposal, parent, commit } of occurrences) {
    if (proposal.tag !== 'openspec-propose' || !left.has(proposal) || !parent) continue;
    const step = await lastStepIn(repo, parent, pathIn(proposal.package, CHANGES_FOLDER));
    if (step !== 'out of sight') continue;

    const together = occurrences
      .filter((each) => each.commit === commit)
      .map(({ transition }) => transition)
      .filter((each) => each.package === proposal.package && changeOf(each) === proposal.change);
    const known = await changeNames(pastSnapshot(repo, parent), proposal.package);
    const formerName = goneLookalike(together, lines, known.add(proposal.change));
    if (!formerName) continue;
    for (const transition of together) left.delete(transition);
    repo.listener.note(
      `change "${proposal.change}" is not logged: it may be "${formerName}" renamed, and this clone lacks the commits that tell. Run \`git handoff sync\` in a whole clone`,
    );
  }
  return [...left];
}
